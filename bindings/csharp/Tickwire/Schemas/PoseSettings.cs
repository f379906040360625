using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>How a kind's poses are sent.</summary>
    public sealed unsafe class PoseSettings
    {
        private TwPoseSettings native;

        /// <summary>Starts from the defaults.</summary>
        public PoseSettings()
        {
            Library.Load();
            TwPoseSettings defaults;
            tw_pose_settings_default(&defaults, (uint)sizeof(TwPoseSettings)).Check();
            native = defaults;
        }

        internal PoseSettings(in TwPoseSettings native) => this.native = native;

        /// <summary>How the pose is kept in step.</summary>
        public SyncMode Sync { get => (SyncMode)native.sync; set => native.sync = (uint)value; }

        /// <summary>Who moves the entity.</summary>
        public Authority Authority { get => (Authority)native.authority; set => native.authority = (uint)value; }

        /// <summary>The step of a position, in metres. A velocity is kept to one such step a tick.</summary>
        public float PositionPrecision { get => native.position_precision; set => native.position_precision = value; }

        /// <summary>How far a rotation may be off, in degrees.</summary>
        public float RotationPrecision { get => native.rotation_precision; set => native.rotation_precision = value; }

        internal TwPoseSettings Native => native;
    }
}

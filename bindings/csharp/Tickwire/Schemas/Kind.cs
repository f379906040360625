using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>What all entities of one sort have in common: in Unity's terms, a prefab.</summary>
    public sealed unsafe class Kind
    {
        private TwKind native;
        private PoseSettings pose;

        /// <summary>Starts from the defaults.</summary>
        public Kind(string name)
        {
            Library.Load();
            TwKind defaults;
            tw_kind_default(&defaults, (uint)sizeof(TwKind)).Check();
            native = defaults;
            (Name, pose) = (name, new PoseSettings());
        }

        internal Kind(in TwKind native, in TwPoseSettings pose)
        {
            this.native = native;
            Name = Utf8.Decode(native.name);
            this.pose = new PoseSettings(pose);
        }

        /// <summary>Its name, which no other kind has.</summary>
        public string Name { get; }

        /// <summary>How its poses are sent and shown.</summary>
        public PoseSettings Pose
        {
            get => pose;
            set => pose = value ?? throw new ArgumentNullException(nameof(value));
        }

        /// <summary>Whether a client may spawn it, and despawn one that it owns.</summary>
        public bool ClientSpawn { get => native.client_spawn != 0; set => native.client_spawn = value ? 1u : 0u; }

        /// <summary>
        /// What becomes of a request to own one. Unless refused, an owner can also lock and release it.
        /// </summary>
        public Requests Requests { get => (Requests)native.requests; set => native.requests = (uint)value; }

        /// <summary>What becomes of one when its owner leaves.</summary>
        public OnLeave OnLeave { get => (OnLeave)native.on_leave; set => native.on_leave = (uint)value; }

        /// <summary>With <see cref="OnLeave.Wait"/>, how long one waits for its user. The default is 30 s.</summary>
        public TimeSpan Wait { get => Micros.ToTimeSpan(native.wait_us); set => native.wait_us = Micros.From(value); }

        /// <summary>Who sees one, until the server sets otherwise for that entity.</summary>
        public Visibility Visibility { get => (Visibility)native.visibility; set => native.visibility = (uint)value; }

        /// <summary>From how many metres it is seen, or null for the peer's or the map's view radius.</summary>
        public float? ViewRadius
        {
            get => native.view_radius == 0 ? null : native.view_radius;
            set => native.view_radius = Limit.FromRadius(value);
        }

        /// <summary>How many times a second its pose and variables are sent, at most, or null for every tick.</summary>
        public int? SendRate { get => Limit.ToNullable(native.send_rate); set => native.send_rate = Limit.From(value); }

        /// <summary>Its share of a link that cannot carry everything, beside other kinds'.</summary>
        public float Priority { get => native.priority; set => native.priority = value; }

        internal TwKind Native => native;
    }
}

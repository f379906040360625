using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The settings of a map.</summary>
    public sealed unsafe class MapConfig
    {
        private TwMapConfig native;

        /// <summary>Starts from the defaults.</summary>
        public MapConfig()
        {
            Library.Load();
            TwMapConfig defaults;
            NativeMethods.tw_map_config_default(&defaults, (uint)sizeof(TwMapConfig)).Check();
            native = defaults;
        }

        internal MapConfig(in TwMapConfig native) => this.native = native;

        /// <summary>How far a peer sees from its avatar, in metres.</summary>
        public float ViewRadius { get => native.view_radius; set => native.view_radius = value; }

        /// <summary>The step to which positions are kept, in metres.</summary>
        public float PositionPrecision { get => native.position_precision; set => native.position_precision = value; }

        /// <summary>The step to which rotations are kept, in degrees.</summary>
        public float RotationPrecision { get => native.rotation_precision; set => native.rotation_precision = value; }

        /// <summary>The plane that the grid covers.</summary>
        public GridPlane Plane { get => (GridPlane)native.plane; set => native.plane = (uint)value; }

        /// <summary>The box outside which a pose is refused, or null for none.</summary>
        public MapBounds? Bounds
        {
            get => native.has_bounds == 0 ? null : new MapBounds(native.bounds_min, native.bounds_max);
            set
            {
                native.has_bounds = value.HasValue ? 1u : 0u;
                native.bounds_min = value.GetValueOrDefault().Min;
                native.bounds_max = value.GetValueOrDefault().Max;
            }
        }

        internal TwMapConfig Native => native;
    }
}

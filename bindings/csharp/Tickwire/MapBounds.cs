using System.Numerics;

namespace Tickwire
{
    /// <summary>The box that holds a map.</summary>
    public readonly struct MapBounds
    {
        /// <summary>Makes a box from two opposite corners.</summary>
        public MapBounds(Vector3 min, Vector3 max)
        {
            Min = min;
            Max = max;
        }

        /// <summary>The lowest corner.</summary>
        public Vector3 Min { get; }

        /// <summary>The highest corner.</summary>
        public Vector3 Max { get; }
    }
}

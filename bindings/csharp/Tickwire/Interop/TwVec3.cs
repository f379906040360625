using System.Numerics;

namespace Tickwire.Interop
{
    internal partial struct TwVec3
    {
        public static implicit operator Vector3(TwVec3 value) => new Vector3(value.x, value.y, value.z);

        public static implicit operator TwVec3(Vector3 value) => new TwVec3 { x = value.X, y = value.Y, z = value.Z };
    }
}

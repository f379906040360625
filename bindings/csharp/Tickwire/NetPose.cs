using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>Where an entity is and how it moves.</summary>
    // Laid out as TwPose is, so that a span of poses crosses to native code without a copy.
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NetPose
    {
        /// <summary>Makes a pose that does not spin, at a scale of 1.</summary>
        public NetPose(Vector3 position, Quaternion rotation, Vector3 velocity)
            : this(position, rotation, velocity, Vector3.Zero, Vector3.One)
        {
        }

        /// <summary>Makes a pose from all its parts.</summary>
        public NetPose(Vector3 position, Quaternion rotation, Vector3 velocity, Vector3 angularVelocity, Vector3 scale)
        {
            Position = position;
            Rotation = rotation;
            Velocity = velocity;
            AngularVelocity = angularVelocity;
            Scale = scale;
        }

        /// <summary>In metres.</summary>
        public Vector3 Position { get; }

        /// <summary>A unit quaternion.</summary>
        public Quaternion Rotation { get; }

        /// <summary>In metres a second.</summary>
        public Vector3 Velocity { get; }

        /// <summary>
        /// The axis that it turns about, with the length of its radians a second. Only some kinds send it.
        /// </summary>
        public Vector3 AngularVelocity { get; }

        /// <summary>Only some kinds send it. 0, 0, 0 is taken as 1, 1, 1.</summary>
        public Vector3 Scale { get; }

        /// <summary>Makes a pose at rest, with no rotation.</summary>
        public static NetPose At(Vector3 position) => new NetPose(position, Quaternion.Identity, Vector3.Zero);

        /// <summary>The same, at another place.</summary>
        public NetPose WithPosition(Vector3 position) =>
            new NetPose(position, Rotation, Velocity, AngularVelocity, Scale);

        /// <summary>The same, facing another way.</summary>
        public NetPose WithRotation(Quaternion rotation) =>
            new NetPose(Position, rotation, Velocity, AngularVelocity, Scale);

        /// <summary>The same, with another velocity.</summary>
        public NetPose WithVelocity(Vector3 velocity) =>
            new NetPose(Position, Rotation, velocity, AngularVelocity, Scale);

        /// <summary>The same, spinning.</summary>
        public NetPose WithAngularVelocity(Vector3 angularVelocity) =>
            new NetPose(Position, Rotation, Velocity, angularVelocity, Scale);

        /// <summary>The same, at another scale.</summary>
        public NetPose WithScale(Vector3 scale) => new NetPose(Position, Rotation, Velocity, AngularVelocity, scale);

        /// <summary>Gives where a child with this pose is, when its parent has that one.</summary>
        public unsafe NetPose Within(NetPose parent)
        {
            Library.Load();
            NetPose pose = this, result;
            NativeMethods.tw_pose_within((TwPose*)&pose, (TwPose*)&parent, (TwPose*)&result).Check();
            return result;
        }

        /// <summary>Gives the pose that a child of that parent needs, to be at this one.</summary>
        public unsafe NetPose RelativeTo(NetPose parent)
        {
            Library.Load();
            NetPose pose = this, result;
            NativeMethods.tw_pose_relative_to((TwPose*)&pose, (TwPose*)&parent, (TwPose*)&result).Check();
            return result;
        }

        /// <inheritdoc/>
        public override string ToString() =>
            $"at {Position}, rotation {Rotation}, velocity {Velocity}, spin {AngularVelocity}, scale {Scale}";

        internal static uint CountPairs(ReadOnlySpan<NetEntityId> entities, ReadOnlySpan<NetPose> poses)
        {
            if (entities.Length != poses.Length)
            {
                string counts = $"{entities.Length} entities and {poses.Length} poses";
                throw new ArgumentException($"There are {counts}; pass one pose for each entity.", nameof(poses));
            }
            return (uint)entities.Length;
        }
    }
}

using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // Teleports, child poses and dated poses.
    public sealed unsafe partial class Client
    {
        /// <summary>
        /// Moves an entity that the client moves or predicts, so that nobody sees it on the way there.
        /// </summary>
        public void Teleport(EntityId entity, Pose pose) =>
            tw_client_teleport(Handle, (ulong)entity, (TwPose*)&pose).Check();

        /// <summary>Gives the latest of one of an entity's child poses, by its index in the kind.</summary>
        public ChildPose GetChildPose(EntityId entity, int child)
        {
            ChildPose pose;
            tw_client_get_child_pose(Handle, (ulong)entity, checked((uint)child), (TwChildPose*)&pose).Check();
            return pose;
        }

        /// <summary>
        /// Sets a child pose of an entity that the client moves or predicts. It is a part of the entity's pose.
        /// </summary>
        public void SetChildPose(EntityId entity, int child, ChildPose pose) =>
            tw_client_set_child_pose(Handle, (ulong)entity, checked((uint)child), (TwChildPose*)&pose).Check();

        /// <summary>
        /// Sets a pose that is from another time on the loop's clock than the last poll's, such as a physics step's.
        /// </summary>
        public void SetPoseAt(EntityId entity, Pose pose, TimeSpan time) =>
            tw_client_set_poses_at(Handle, (ulong*)&entity, (TwPose*)&pose, 1, Micros.From(time)).Check();

        /// <summary>Like <see cref="SetPoses"/>, for poses that are from such a time.</summary>
        public void SetPosesAt(ReadOnlySpan<EntityId> entities, ReadOnlySpan<Pose> poses, TimeSpan time)
        {
            uint count = Pose.CountPairs(entities, poses);
            fixed (EntityId* ids = entities)
            fixed (Pose* values = poses)
            {
                tw_client_set_poses_at(Handle, (ulong*)ids, (TwPose*)values, count, Micros.From(time)).Check();
            }
        }
    }
}

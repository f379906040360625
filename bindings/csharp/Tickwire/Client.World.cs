using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // What a client sees of its map.
    public sealed unsafe partial class Client
    {
        /// <summary>The map that the client is in, or none.</summary>
        public MapId Map
        {
            get
            {
                ulong value;
                tw_client_get_map(Handle, &value).Check();
                return (MapId)value;
            }
        }

        /// <summary>The client's avatar, or none if it is in no map.</summary>
        public EntityId Avatar
        {
            get
            {
                ulong value;
                tw_client_get_avatar(Handle, &value).Check();
                return (EntityId)value;
            }
        }

        /// <summary>Gives a copy of its map's settings, or null if it is in no map.</summary>
        public MapConfig? GetMapConfig()
        {
            var value = new TwMapConfig { size = (uint)sizeof(TwMapConfig) };
            bool found = tw_client_get_map_config(Handle, &value).CheckUnless(Status.InvalidOperation);
            return found ? new MapConfig(value) : null;
        }

        /// <summary>Lists the entities in view, as many as fit, and returns how many there are.</summary>
        public int ListEntities(Span<EntityId> entities)
        {
            uint count;
            fixed (EntityId* ids = entities)
            {
                tw_client_list_entities(Handle, (ulong*)ids, (uint)entities.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>Sets the pose of one entity that the client owns.</summary>
        public void SetPose(EntityId entity, Pose pose) =>
            tw_client_set_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();

        /// <summary>Gives the pose of one entity, as quantised.</summary>
        public Pose GetPose(EntityId entity)
        {
            Pose pose;
            tw_client_get_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();
            return pose;
        }

        /// <summary>
        /// Sets many poses in one call. If some are refused, the rest are still set and the first failure is thrown.
        /// </summary>
        public void SetPoses(ReadOnlySpan<EntityId> entities, ReadOnlySpan<Pose> poses)
        {
            uint count = Pose.CountPairs(entities, poses);
            fixed (EntityId* ids = entities)
            fixed (Pose* values = poses)
            {
                tw_client_set_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
            }
        }

        /// <summary>
        /// Reads many poses in one call. If some entities are unknown, the rest are still read and the first failure is
        /// thrown.
        /// </summary>
        public void GetPoses(ReadOnlySpan<EntityId> entities, Span<Pose> poses)
        {
            uint count = Pose.CountPairs(entities, poses);
            fixed (EntityId* ids = entities)
            fixed (Pose* values = poses)
            {
                tw_client_get_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
            }
        }

        /// <summary>Gives the peer that owns an entity in view, or none if the server does.</summary>
        public PeerId GetOwner(EntityId entity)
        {
            ulong owner;
            tw_client_get_owner(Handle, (ulong)entity, &owner).Check();
            return (PeerId)owner;
        }
    }
}

using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // A server's maps and entities.
    public sealed unsafe partial class Server
    {
        /// <summary>Creates a map.</summary>
        public MapId CreateMap(MapConfig? config = null)
        {
            TwMapConfig native = (config ?? new MapConfig()).Native;
            ulong map;
            tw_server_create_map(Handle, &native, &map).Check();
            return (MapId)map;
        }

        /// <summary>Gives a copy of a map's settings.</summary>
        public MapConfig GetMapConfig(MapId map)
        {
            var value = new TwMapConfig { size = (uint)sizeof(TwMapConfig) };
            tw_server_get_map_config(Handle, (ulong)map, &value).Check();
            return new MapConfig(value);
        }

        /// <summary>Creates an entity that the server owns.</summary>
        public EntityId Spawn(MapId map, Pose pose)
        {
            ulong entity;
            tw_server_spawn(Handle, (ulong)map, (TwPose*)&pose, &entity).Check();
            return (EntityId)entity;
        }

        /// <summary>Removes an entity.</summary>
        public void Despawn(EntityId entity) => tw_server_despawn(Handle, (ulong)entity).Check();

        /// <summary>Sets the pose of one entity.</summary>
        public void SetPose(EntityId entity, Pose pose) =>
            tw_server_set_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();

        /// <summary>Gives the pose of one entity, as quantised.</summary>
        public Pose GetPose(EntityId entity)
        {
            Pose pose;
            tw_server_get_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();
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
                tw_server_set_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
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
                tw_server_get_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
            }
        }

        /// <summary>Gives the peer that owns an entity, or none if the server does.</summary>
        public PeerId GetOwner(EntityId entity)
        {
            ulong owner;
            tw_server_get_owner(Handle, (ulong)entity, &owner).Check();
            return (PeerId)owner;
        }

        /// <summary>Lists the entities of a map, as many as fit, and returns how many there are.</summary>
        public int ListEntities(MapId map, Span<EntityId> entities)
        {
            uint count;
            fixed (EntityId* ids = entities)
            {
                tw_server_list_entities(Handle, (ulong)map, (ulong*)ids, (uint)entities.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>Puts a peer in a map, out of any earlier one, and gives its new avatar.</summary>
        public EntityId EnterMap(PeerId peer, MapId map, Pose pose)
        {
            ulong avatar;
            tw_server_enter_map(Handle, (ulong)peer, (ulong)map, (TwPose*)&pose, &avatar).Check();
            return (EntityId)avatar;
        }

        /// <summary>Takes a peer out of its map, and removes its avatar.</summary>
        public void LeaveMap(PeerId peer) => tw_server_leave_map(Handle, (ulong)peer).Check();

        /// <summary>Gives a peer's avatar, or none if it is in no map.</summary>
        public EntityId GetAvatar(PeerId peer)
        {
            ulong avatar;
            tw_server_get_avatar(Handle, (ulong)peer, &avatar).Check();
            return (EntityId)avatar;
        }

        /// <summary>
        /// Lists the entities in a peer's view at the last flush, as many as fit, and returns how many there are.
        /// </summary>
        public int ListView(PeerId peer, Span<EntityId> entities)
        {
            uint count;
            fixed (EntityId* ids = entities)
            {
                tw_server_list_view(Handle, (ulong)peer, (ulong*)ids, (uint)entities.Length, &count).Check();
            }
            return (int)count;
        }
    }
}

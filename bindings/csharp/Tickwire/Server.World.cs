using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // A server's entities.
    public sealed unsafe partial class Server
    {
        /// <summary>Creates an entity in a map.</summary>
        public NetEntityId Spawn(MapId map, in Spawn spawn)
        {
            using ValueWriter values = spawn.PinValues();
            uint* variables = stackalloc uint[spawn.Values.Length];
            TwSpawn native = spawn.ToNative(variables, values.First);
            ulong entity;
            tw_server_spawn(HandleOutsideSession("NetworkSession.Spawn"), (ulong)map, &native, &entity).Check();
            return (NetEntityId)entity;
        }

        /// <summary>Removes an entity.</summary>
        public void Despawn(NetEntityId entity) =>
            tw_server_despawn(HandleOutsideSession("NetworkSession.Despawn"), (ulong)entity).Check();

        /// <summary>Sets the pose of one entity.</summary>
        public void SetPose(NetEntityId entity, NetPose pose) =>
            tw_server_set_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();

        /// <summary>Gives the pose of one entity, as quantised.</summary>
        public NetPose GetPose(NetEntityId entity)
        {
            NetPose pose;
            tw_server_get_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();
            return pose;
        }

        /// <summary>
        /// Sets many poses in one call. If some are refused, the rest are still set and the first failure is thrown.
        /// </summary>
        public void SetPoses(ReadOnlySpan<NetEntityId> entities, ReadOnlySpan<NetPose> poses)
        {
            uint count = NetPose.CountPairs(entities, poses);
            fixed (NetEntityId* ids = entities)
            fixed (NetPose* values = poses)
            {
                tw_server_set_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
            }
        }

        /// <summary>
        /// Reads many poses in one call. If some entities are unknown, the rest are still read and the first failure is
        /// thrown.
        /// </summary>
        public void GetPoses(ReadOnlySpan<NetEntityId> entities, Span<NetPose> poses)
        {
            uint count = NetPose.CountPairs(entities, poses);
            fixed (NetEntityId* ids = entities)
            fixed (NetPose* values = poses)
            {
                tw_server_get_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
            }
        }

        /// <summary>Lists the entities of a map, as many as fit, and returns how many there are.</summary>
        public int ListEntities(MapId map, Span<NetEntityId> entities)
        {
            uint count;
            fixed (NetEntityId* ids = entities)
            {
                tw_server_list_entities(Handle, (ulong)map, (ulong*)ids, (uint)entities.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>Gives an entity's kind, map, owner and parent.</summary>
        public EntityInfo GetEntityInfo(NetEntityId entity)
        {
            var value = new TwEntityInfo { size = (uint)sizeof(TwEntityInfo) };
            tw_server_get_entity_info(Handle, (ulong)entity, &value).Check();
            return new EntityInfo(value);
        }

        /// <summary>Gives the entity that has this scene key, or none.</summary>
        public NetEntityId GetSceneEntity(MapId map, ulong sceneKey)
        {
            ulong value;
            tw_server_get_scene_entity(Handle, (ulong)map, sceneKey, &value).Check();
            return (NetEntityId)value;
        }

        /// <summary>Gives where an entity is in its map, and not relative to its parent.</summary>
        public NetPose GetMapPose(NetEntityId entity)
        {
            NetPose pose;
            tw_server_get_map_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();
            return pose;
        }

        /// <summary>Like <see cref="GetPoses"/>, for where entities are in their map.</summary>
        public void GetMapPoses(ReadOnlySpan<NetEntityId> entities, Span<NetPose> poses)
        {
            uint count = NetPose.CountPairs(entities, poses);
            fixed (NetEntityId* ids = entities)
            fixed (NetPose* values = poses)
            {
                tw_server_get_map_poses(Handle, (ulong*)ids, (TwPose*)values, count).Check();
            }
        }

        /// <summary>
        /// Attaches an entity to a parent in the same map, or to none, at a pose relative to that. With no pose it
        /// stays where it is.
        /// </summary>
        public void SetParent(NetEntityId entity, NetEntityId parent, NetPose? pose = null)
        {
            NetPose given = pose.GetValueOrDefault();
            ulong server = HandleOutsideSession("NetworkIdentity.SetParent");
            tw_server_set_parent(server, (ulong)entity, (ulong)parent, pose is null ? null : (TwPose*)&given).Check();
        }

        /// <summary>
        /// Lists the entities that are attached to one, as many as fit, and returns how many there are.
        /// </summary>
        public int ListChildren(NetEntityId entity, Span<NetEntityId> children)
        {
            uint count;
            fixed (NetEntityId* ids = children)
            {
                tw_server_list_children(Handle, (ulong)entity, (ulong*)ids, (uint)children.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>
        /// Moves an entity away from any parent and, with its descendants, to a pose in a map. They keep their ids,
        /// owners, variables and buffered calls, and lose their scene keys.
        /// </summary>
        public void MoveEntity(NetEntityId entity, MapId map, NetPose pose)
        {
            ulong server = HandleOutsideSession("NetworkSession.Move");
            tw_server_move_entity(server, (ulong)entity, (ulong)map, (TwPose*)&pose).Check();
        }
    }
}

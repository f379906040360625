using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // A server's entities.
    public sealed unsafe partial class Server
    {
        /// <summary>Creates an entity in a map.</summary>
        public EntityId Spawn(MapId map, in Spawn spawn)
        {
            using ValueWriter values = spawn.PinValues();
            uint* variables = stackalloc uint[spawn.Values.Length];
            TwSpawn native = spawn.ToNative(variables, values.First);
            ulong entity;
            tw_server_spawn(Handle, (ulong)map, &native, &entity).Check();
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

        /// <summary>Gives an entity's kind, map, owner and parent.</summary>
        public EntityInfo GetEntityInfo(EntityId entity)
        {
            var value = new TwEntityInfo { size = (uint)sizeof(TwEntityInfo) };
            tw_server_get_entity_info(Handle, (ulong)entity, &value).Check();
            return new EntityInfo(value);
        }

        /// <summary>Gives the entity that has this scene key, or none.</summary>
        public EntityId GetSceneEntity(MapId map, ulong sceneKey)
        {
            ulong value;
            tw_server_find_scene_entity(Handle, (ulong)map, sceneKey, &value).Check();
            return (EntityId)value;
        }

        /// <summary>Gives where an entity is in its map, and not relative to its parent.</summary>
        public Pose GetMapPose(EntityId entity)
        {
            Pose pose;
            tw_server_get_map_poses(Handle, (ulong*)&entity, (TwPose*)&pose, 1).Check();
            return pose;
        }

        /// <summary>
        /// Attaches an entity to a parent in the same map, or to none, at a pose relative to that. With no pose it
        /// stays where it is.
        /// </summary>
        public void SetParent(EntityId entity, EntityId parent, Pose? pose = null)
        {
            Pose given = pose.GetValueOrDefault();
            tw_server_set_parent(Handle, (ulong)entity, (ulong)parent, pose is null ? null : (TwPose*)&given).Check();
        }

        /// <summary>
        /// Lists the entities that are attached to one, as many as fit, and returns how many there are.
        /// </summary>
        public int ListChildren(EntityId entity, Span<EntityId> children)
        {
            uint count;
            fixed (EntityId* ids = children)
            {
                tw_server_list_children(Handle, (ulong)entity, (ulong*)ids, (uint)children.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>
        /// Moves an entity away from any parent and, with its descendants, to a pose in a map. They keep their ids,
        /// owners, variables and buffered calls, and lose their scene keys.
        /// </summary>
        public void MoveEntity(EntityId entity, MapId map, Pose pose) =>
            tw_server_move_entity(Handle, (ulong)entity, (ulong)map, (TwPose*)&pose).Check();
    }
}

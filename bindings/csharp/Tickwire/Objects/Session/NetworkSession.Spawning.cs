using System;
using System.Collections.Generic;
using Tickwire.Generated;
using Tickwire.Interop;

namespace Tickwire
{
    // The game's calls that spawn and despawn.
    public sealed partial class NetworkSession
    {
        private readonly Arena<(VariableId, Value)> firstValues = new Arena<(VariableId, Value)>();

        // A client hears of its own spawns too, when their objects exist already or are gone again.
        private readonly HashSet<NetEntityId> ownSpawns = new HashSet<NetEntityId>();

        /// <summary>Makes an object, or takes one from the pool, to set up before it is spawned.</summary>
        public NetworkIdentity Create(Prefab prefab)
        {
            RequireStarted();
            prefabs.EntryOf(prefab ?? throw new ArgumentNullException(nameof(prefab)));
            NetworkIdentity identity = prefab.Take();
            identity.SetActive(true);
            return identity;
        }

        /// <summary>Makes an object at a pose, spawns it, and gives it. Its <c>OnSpawn</c> has run by then.</summary>
        public NetworkIdentity Spawn(Prefab prefab, NetPose pose, SpawnOptions options = default) =>
            SpawnNew(prefab, pose, options);

        /// <summary>
        /// Spawns an object that is set up, with its pose, its velocities and its synced fields, and gives it. A client
        /// can spawn only what the kind lets it, and sends only the fields that the owner writes.
        /// </summary>
        public NetworkIdentity Spawn(NetworkIdentity identity, SpawnOptions options = default)
        {
            RequireStarted();
            if ((identity ?? throw new ArgumentNullException(nameof(identity))).IsSpawned || identity.IsDestroyed)
            {
                throw new InvalidOperationException(
                    "The object is spawned already, or has been destroyed. Make a new one.");
            }
            KindEntry entry = identity.SceneKey != 0 ? identity.Entry : prefabs.EntryOf(identity.Prefab);
            Enter(identity, entry, options);
            Announce(identity);
            return identity;
        }

        /// <summary>
        /// Despawns an object everywhere. The server can always do this. A client can ask it for one that it owns, if
        /// the kind lets clients spawn it, and the object goes once the server has answered.
        /// </summary>
        public void Despawn(NetworkIdentity identity)
        {
            if ((identity ?? throw new ArgumentNullException(nameof(identity))).Session != this || isStopping)
            {
                return;
            }
            (Server? server, NetEntityId id) = (Server, identity.Id);
            if (server == null)
            {
                Client!.Despawn(id);
                return;
            }
            // Its handlers come first, so that they can still send a last call.
            Remove(identity);
            try
            {
                (Server == server ? server.OfSession : null)?.Despawn(id);
            }
            catch (TickwireException error) when (error.Status == Status.UnknownEntity)
            {
                // Its owner or one of those handlers was first.
            }
        }

        /// <summary>On the server, despawns all that a peer owns, and says how many objects that was.</summary>
        public int DespawnOwned(PeerId peer)
        {
            // This refuses an unknown peer, and none, which would stand for all of the server's own.
            RequireServer().GetPeerInfo(peer);
            List<NetworkIdentity> owned = objects.FindAll(identity => identity.Owner == peer);
            owned.ForEach(Despawn);
            return owned.Count;
        }

        /// <summary>An engine has destroyed an object. It is despawned everywhere, if this side may do that.</summary>
        internal void Forget(NetworkIdentity identity)
        {
            identity.IsDestroyed = true;
            bool mayAsk = identity.IsOwner && identity.Entry.ClientSpawn && !identity.IsForeseen && !isClosing;
            if (Server != null || (mayAsk && Client!.Sees(identity.Id)))
            {
                Despawn(identity);
            }
            if (identity.Session == this)
            {
                Remove(identity);
            }
        }

        private static void RequireMembersOf(KindEntry entry, NetworkIdentity identity)
        {
            if (identity.Members.Variables.Count != entry.VariableCount
                || identity.Members.Methods.Count != entry.MethodCount)
            {
                throw new InvalidOperationException(
                    $"An object has other behaviours than its prefab \"{entry.Prefab.Kind.Name}\". Add them there.");
            }
        }

        private void RequireStarted()
        {
            if (isStopping || (Server == null && LocalPeer == PeerId.None))
            {
                throw new InvalidOperationException(
                    "The session is not running. Start it, and on a client wait for the map.");
            }
        }

        private NetworkIdentity SpawnNew(Prefab prefab, NetPose? pose, SpawnOptions options)
        {
            NetworkIdentity identity = Create(prefab);
            try
            {
                identity.Pose = pose ?? identity.Pose;
                Enter(identity, prefabs.EntryOf(prefab), options);
            }
            catch when (!identity.IsSpawned)
            {
                prefab.Release(identity);
                throw;
            }
            Announce(identity);
            return identity;
        }

        private void Enter(NetworkIdentity identity, KindEntry entry, SpawnOptions options)
        {
            RequireMembersOf(entry, identity);
            if (options.IsPredicted && Server != null)
            {
                throw new InvalidOperationException(
                    "A server has nothing to predict, a host's own player included. Check IsServer, and send no id.");
            }
            if (options.Parent is object)
            {
                RequireSpawned(options.Parent, nameof(options.Parent));
            }
            identity.Entry = entry;
            NetPose pose = identity.Pose;
            var spawn = new Spawn(entry.Id, pose)
            {
                Owner = Server != null ? options.Owner : LocalPeer,
                IsPlayer = options.IsPlayer,
                Parent = options.Parent?.Id ?? NetEntityId.None,
                SceneKey = identity.SceneKey,
                Group = options.Group,
                Replaces = options.Replaces,
                Values = PackFirstValues(identity, Packer.Clear()),
            };
            identity.Map = Server != null && options.Map != MapId.None ? options.Map : options.Parent?.Map ?? Map;
            NetEntityId id = Server?.OfSession!.Spawn(identity.Map, spawn)
                ?? (options.IsPredicted ? Client!.PredictSpawn(spawn) : Client!.Spawn(spawn));
            Add(identity, id, entry, spawn.Owner, spawn.IsPlayer);
            if (Server == null)
            {
                ownSpawns.Add(id);
                identity.IsForeseen = options.IsPredicted;
            }
            Settle(identity, options.Parent, pose);
            foreach (SyncMember variable in identity.Members.Variables)
            {
                // This side then holds what the others get. A client's other values are the ones that the server will
                // set.
                if (Server != null || variable.Settings.Writer == Writer.Owner || variable.HasItems)
                {
                    variable.Reload(silent: true);
                }
                else if (!identity.IsForeseen)
                {
                    variable.Reset();
                }
            }
            CaptureChildren(identity);
        }

        private Memory<(VariableId, Value)> PackFirstValues(NetworkIdentity identity, Packer packer)
        {
            firstValues.Clear();
            Memory<(VariableId, Value)> values = firstValues.Take(identity.Entry.VariableCount + 1);
            int count = 0;
            foreach (SyncMember variable in identity.Members.Variables)
            {
                if (Server != null || variable.Settings.Writer == Writer.Owner)
                {
                    values.Span[count++] = (variable.Id, variable.Pack(packer));
                }
            }
            if (identity.SceneKey == 0 && identity.Prefab != identity.Entry.Prefab)
            {
                values.Span[count++] = (identity.Entry.PrefabVariable, identity.Prefab!.Kind.Name);
            }
            return values.Slice(0, count);
        }

        /// <summary>Gives the object for an entity that another side has spawned.</summary>
        private NetworkIdentity Instantiate(KindEntry entry, Value prefabName)
        {
            Prefab prefab = entry.Prefab;
            if (!prefabName.AsUtf8().IsEmpty)
            {
                Prefab? later = prefabs.Find(prefabName.AsString());
                if (later != null && prefabs.EntryOf(later).Signature == entry.Signature)
                {
                    prefab = later;
                }
                else
                {
                    Report(new InvalidOperationException(
                        $"The prefab \"{Uri.EscapeDataString(prefabName.AsString())}\" is not registered here, so " +
                        $"\"{prefab.Kind.Name}\" stands in for it. Register it on every side before it is spawned."));
                }
            }
            NetworkIdentity identity = prefab.Take();
            RequireMembersOf(entry, identity);
            return identity;
        }
    }
}

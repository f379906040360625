using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tickwire
{
    // Maps, the levels that they name, and the objects that outlast a change of them.
    public sealed partial class NetworkSession
    {
        /// <summary>
        /// How long a client that has loaded a map waits for such an object, or for the player that it was promised.
        /// </summary>
        private static readonly TimeSpan SurvivorWait = TimeSpan.FromSeconds(5);

        private readonly Dictionary<ulong, NetworkIdentity> sceneObjects = new Dictionary<ulong, NetworkIdentity>();
        private readonly Dictionary<NetEntityId, NetworkIdentity> survivors = new();

        // Those that have loaded the map before the server has.
        private readonly List<PeerId> earlyPeers = new List<PeerId>();
        private TimeSpan waitingSince;
        private bool isLoading, isNewlyLoaded;
        private int loads;

        /// <summary>On the server, the map that newcomers are sent to. On a client, the one that it is in.</summary>
        public MapId Map { get; private set; }

        /// <summary>
        /// Replaces the server's map. Its peers load the new one. Its objects are despawned, but for those that survive
        /// a change and what is attached to them, unless that belongs to the level.
        /// </summary>
        public void ChangeMap(MapConfig config)
        {
            Server server = RequireServer();
            (MapId old, MapId next) =
                (Map, server.CreateMap(config ?? throw new ArgumentNullException(nameof(config))));
            Map = next;
            objects.FindAll(it => it.Map == old && !Survives(it)).ForEach(Despawn);
            foreach (NetworkIdentity root in objects.FindAll(it => it.Map == old && it.Parent is null))
            {
                try
                {
                    root.Preserve();
                    Move(root, next, Within(config.Bounds, root.Pose));
                    root.IsAstray = root.IsPlayer || root.IsDeserted;
                }
                catch (TickwireException error)
                {
                    Defer(error);
                    objects.FindAll(it => it.Map == old && IsUnder(it, root)).ForEach(Despawn);
                }
            }
            var present = new PeerId[server.PeerCount];
            server.ListPeers(present);
            foreach (PeerId peer in Array.FindAll(
                present, peer => old != MapId.None && server.GetPeerInfo(peer).Map == old))
            {
                try
                {
                    DropUnheardPlayer(server, peer, old);
                    server.EnterMap(peer, next);
                }
                catch (TickwireException error) when (error.Status == Status.QueueFull)
                {
                    server.Kick(peer, "you were too far behind to change maps");
                }
            }
            if (old != MapId.None)
            {
                server.OfSession!.RemoveMap(old);
            }
            LoadLevel(config.Name);
        }

        /// <summary>
        /// Takes an object and what is attached to it to another of the server's maps. A player follows its peer by
        /// itself, once that has loaded the map that it was sent to.
        /// </summary>
        public void Move(NetworkIdentity identity, MapId map, NetPose pose)
        {
            RequireServer().OfSession!.MoveEntity(RequireSpawned(identity, nameof(identity)).Id, map, pose);
            TakeParent(identity, NetEntityId.None);
            SetMap(identity, map);
        }

        /// <summary>
        /// Removes a map that <see cref="Server.CreateMap"/> has made, and despawns its objects. Its peers are then in
        /// no map.
        /// </summary>
        public void RemoveMap(MapId map)
        {
            Server server = RequireServer();
            if (map == Map)
            {
                throw new ArgumentException("Newcomers are sent to this map. Replace it with ChangeMap.", nameof(map));
            }
            objects.FindAll(it => it.Map == map).ForEach(Despawn);
            // A handler may have stopped the session.
            (Server == server ? server.OfSession : null)?.RemoveMap(map);
        }

        private static NetPose Within(NetBounds? bounds, NetPose pose) =>
            bounds is NetBounds box ? pose.WithPosition(Vector3.Clamp(pose.Position, box.Min, box.Max)) : pose;

        private static bool IsUnder(NetworkIdentity? identity, NetworkIdentity? root) =>
            identity is object && (ReferenceEquals(identity, root) || IsUnder(identity.Parent, root));

        private static void SetMap(NetworkIdentity identity, MapId map)
        {
            identity.Map = map;
            identity.Children.ForEach(child => SetMap(child, map));
        }

        private static bool Survives(NetworkIdentity identity) =>
            identity.SceneKey == 0
                && (identity.SurvivesMapChange || (identity.Parent is object && Survives(identity.Parent)));

        private Server RequireServer() =>
            Server ?? throw new InvalidOperationException("Only the server can do this. Check IsServer first.");

        private void ForgetLevel()
        {
            sceneObjects.Clear();
            earlyPeers.Clear();
            isLoading = false;
            loads++;
        }

        private void LoadLevel(string name)
        {
            ForgetLevel();
            isLoading = true;
            int load = loads;
            void Loaded(IReadOnlyList<SceneObject> found)
            {
                if (load == loads && isLoading)
                {
                    FinishLoading(name, found);
                }
            }
            if (Level == null)
            {
                Loaded(Array.Empty<SceneObject>());
            }
            Level?.Load(new MapInfo(Map, name), Loaded);
        }

        private void FinishLoading(string name, IReadOnlyList<SceneObject> found)
        {
            (isLoading, isNewlyLoaded) = (false, true);
            int load = loads;
            var entered = new List<NetworkIdentity>();
            foreach (SceneObject each in found)
            {
                Try(() => AddSceneObject(each, entered));
            }
            entered.ForEach(identity => Try(() => Announce(identity), identity.IsSpawned));
            if (load == loads)
            {
                mapLoaded.Raise(this, new MapInfo(Map, name));
            }
            if (load == loads && !isClosing && Client?.Map == Map)
            {
                Client.Ready(Map);
                SpawnOwnPlayer();
            }
            Array.ForEach(
                earlyPeers.ToArray(), peer => Try(() => OnPeerReady(peer, Map), load == loads && peers.Contains(peer)));
        }

        private void Try(Action action, bool isWanted = true)
        {
            try
            {
                (isWanted && IsRunning ? action : null)?.Invoke();
            }
            catch (Exception error)
            {
                Report(error);
            }
        }

        private void AddSceneObject(SceneObject found, List<NetworkIdentity> entered)
        {
            NetworkIdentity identity = found.Identity;
            identity.SetActive(Server != null);
            identity.Entry = prefabs.Match(found.Kind, identity, $"\"{found.Kind.Name}\" is in the level");
            if (found.Key == 0 || !sceneObjects.TryAdd(found.Key, identity))
            {
                throw new InvalidOperationException(
                    $"\"{found.Kind.Name}\" has the scene key {found.Key}, which is 0 or taken. Give it its own.");
            }
            identity.SceneKey = found.Key;
            if (Server != null)
            {
                Enter(identity, identity.Entry, default);
                entered.Add(identity);
            }
        }

        private NetworkIdentity FindSceneObject(ulong key, KindEntry entry) =>
            sceneObjects.TryGetValue(key, out NetworkIdentity found) && !found.IsDestroyed
                && found.Entry.Signature == entry.Signature
                ? found
                : throw new InvalidOperationException(
                    $"The server's level has a \"{entry.Prefab.Kind.Name}\" with the key {key}, and this one " +
                    "has not. Build both from the same level, and do not destroy its objects on a client.");

        /// <summary>
        /// A client's entities all leave with their map. This keeps an object for when its entity is back.
        /// </summary>
        private void Park(NetworkIdentity identity)
        {
            NetEntityId id = identity.Id;
            Remove(identity, isKept: true);
            if (!identity.IsDestroyed)
            {
                identity.Preserve();
                survivors[id] = identity;
            }
        }

        private NetworkIdentity? Unpark(NetEntityId id) =>
            survivors.Remove(id, out NetworkIdentity kept) && !kept.IsDestroyed ? kept : null;

        private void ExpireSurvivors()
        {
            if ((survivors.Count > 0 || isPlayerAwaited) && !isLoading && Map != MapId.None
                && Now - waitingSince > SurvivorWait && Client?.State == ClientState.Connected)
            {
                ReleaseSurvivors();
                StopAwaitingPlayer();
            }
        }

        private void ReleaseSurvivors()
        {
            foreach (NetworkIdentity identity in survivors.Values)
            {
                identity.Discard();
            }
            survivors.Clear();
        }
    }
}

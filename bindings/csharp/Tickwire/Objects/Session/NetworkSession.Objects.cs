using System;
using System.Collections.Generic;

namespace Tickwire
{
    // The objects that this side has, and their coming and going.
    public sealed partial class NetworkSession
    {
        private readonly List<NetworkIdentity> objects = new List<NetworkIdentity>();
        private readonly Dictionary<ulong, NetworkIdentity> byId = new Dictionary<ulong, NetworkIdentity>();
        private readonly Stack<List<NetworkIdentity>> spareLists = new Stack<List<NetworkIdentity>>();

        /// <summary>The spawned objects, in no particular order. Spawning and despawning change it.</summary>
        public IReadOnlyList<NetworkIdentity> Objects => objects;

        /// <summary>Rises whenever an id may have stopped naming an object here, or started to again.</summary>
        internal long Turnover { get; private set; }

        /// <summary>Gives the spawned object with an id, or null.</summary>
        public NetworkIdentity? Find(NetEntityId id) =>
            byId.TryGetValue((ulong)id, out NetworkIdentity found) ? found : null;

        internal EntityInfo GetInfo(NetworkIdentity identity) =>
            Server?.GetEntityInfo(identity.Id) ?? Client!.GetEntityInfo(identity.Id);

        /// <summary>Enters an object. Its handlers are not told yet.</summary>
        private void Add(NetworkIdentity identity, NetEntityId id, KindEntry entry, PeerId owner, bool isPlayer)
        {
            (identity.Session, identity.Id, identity.Entry, identity.Owner) = (this, id, entry, owner);
            (identity.IsInView, identity.IsForeseen, identity.Index) = (false, false, objects.Count);
            identity.IsVisible = Server == null;
            Turnover += Server == null ? 1 : 0;
            objects.Add(identity);
            byId[(ulong)id] = identity;
            if (entry.Authority == Authority.Predicted)
            {
                predicted.Add(identity);
            }
            SetIsPlayer(identity, isPlayer);
        }

        /// <summary>Gives an object that has been entered its place, and lets it start to move.</summary>
        private static void Settle(NetworkIdentity identity, NetworkIdentity? parent, in NetPose pose)
        {
            identity.Attach(parent);
            identity.SetActive(true);
            identity.ReviewAuthority(isNew: true);
            identity.Body.Place(pose);
            identity.Motion.Restart(pose);
            (identity.Motion.SentChildren, identity.Motion.IdleTicks) = (Array.Empty<ChildPose>(), 0);
        }

        private void Announce(NetworkIdentity identity)
        {
            if (Server != null && Client != null)
            {
                identity.IsVisible = IsSeenByOwnPlayer(identity);
                identity.SetRendered(identity.IsVisible);
            }
            NetEntityId id = identity.Id;
            (identity.IsAnnounced, identity.IsAnnouncing) = (true, true);
            identity.Tell(NetworkBehaviour.Callback.Spawn);
            identity.IsAnnouncing = false;
            if (identity.Id == id)
            {
                spawned.Raise(this, identity);
            }
        }

        /// <summary>
        /// Takes an object out on this side, and gives it back to its pool or its level unless it is kept.
        /// </summary>
        private void Remove(NetworkIdentity identity, bool isKept = false)
        {
            identity.Tell(NetworkBehaviour.Callback.Despawn);
            if (identity.IsAnnounced)
            {
                identity.IsAnnounced = false;
                despawned.Raise(this, identity);
            }
            // A handler may have done the rest already.
            if (identity.Session != this)
            {
                return;
            }
            identity.AtDespawn?.Invoke();
            (identity.AtDespawn, identity.IsAstray, identity.IsDeserted) = (null, false, false);
            Turnover++;
            NetworkIdentity last = objects[identity.Index] = objects[^1];
            last.Index = identity.Index;
            objects.RemoveAt(objects.Count - 1);
            byId.Remove((ulong)identity.Id);
            if (identity.Entry.Authority == Authority.Predicted)
            {
                predicted.Remove(identity);
                ClearControls(identity);
            }
            while (identity.Children.Count > 0)
            {
                identity.Children[^1].Attach(null);
            }
            identity.Attach(null);
            (identity.Session, identity.Id, identity.Owner, identity.IsVisible) =
                (null, NetEntityId.None, PeerId.None, false);
            identity.ReviewAuthority();
            SetIsPlayer(identity, false);
            if (identity.SceneKey != 0)
            {
                identity.SetActive(false);
            }
            else if (!isKept && !identity.IsDestroyed)
            {
                identity.Prefab!.Release(identity);
            }
        }

        private NetworkIdentity RequireSpawned(NetworkIdentity? identity, string parameter) =>
            (identity ?? throw new ArgumentNullException(parameter)).Session == this
                ? identity
                : throw new ArgumentException("The object is not spawned in this session. Spawn it first.", parameter);

        private void TellAll(
            NetworkBehaviour.Callback callback, PeerId peer = PeerId.None, in DisconnectInfo end = default)
        {
            List<NetworkIdentity> all = Borrow(objects);
            foreach (NetworkIdentity identity in all)
            {
                identity.Tell(callback, peer, end);
            }
            Return(all);
        }

        /// <summary>Gives a copy of a list, to go through while handlers change it.</summary>
        private List<NetworkIdentity> Borrow(List<NetworkIdentity> list)
        {
            List<NetworkIdentity> copy = spareLists.Count > 0 ? spareLists.Pop() : new List<NetworkIdentity>();
            // Mono's AddRange allocates.
            foreach (NetworkIdentity identity in list)
            {
                copy.Add(identity);
            }
            return copy;
        }

        private void Return(List<NetworkIdentity> copy)
        {
            copy.Clear();
            spareLists.Push(copy);
        }

        private void AddPeer(PeerId peer)
        {
            peers.Add(peer);
            peerJoined.Raise(this, peer);
            TellAll(NetworkBehaviour.Callback.PeerJoined, peer);
        }

        private void RemovePeer(DisconnectInfo info)
        {
            peers.Remove(info.Peer);
            TellAll(NetworkBehaviour.Callback.PeerLeft, info.Peer, info);
            peerLeft.Raise(this, info);
        }
    }
}

using System;
using System.Collections.Generic;

namespace Tickwire
{
    // Which object is each peer's player, and how that gets its place in a map.
    public sealed partial class NetworkSession
    {
        private readonly Dictionary<ulong, NetworkIdentity> players = new Dictionary<ulong, NetworkIdentity>();
        private readonly Handlers<Action<NetworkIdentity?>> localPlayerChanged = new();
        private NetEntityId reportedPlayer;

        // The server had a player for this client when it sent that to its map, and that has yet to come into view.
        private bool isPlayerAwaited;

        /// <summary>
        /// Raised with the new <see cref="LocalPlayer"/>, or null, at the end of the next <see cref="Receive"/>. A stop
        /// raises only <see cref="Disconnected"/>.
        /// </summary>
        public event Action<NetworkIdentity?> LocalPlayerChanged
        {
            add => localPlayerChanged.Add(value);
            remove => localPlayerChanged.Remove(value);
        }

        /// <summary>This side's own player, while that is spawned.</summary>
        public NetworkIdentity? LocalPlayer => GetPlayer(LocalPeer);

        /// <summary>Gives a peer's player, or null if it has none or this side does not see it.</summary>
        public NetworkIdentity? GetPlayer(PeerId peer) =>
            players.TryGetValue((ulong)peer, out NetworkIdentity found) ? found : null;

        /// <summary>
        /// On the server, gives an object to a peer as its player, or with null leaves it with none. The one before
        /// stays that peer's, as an ordinary object.
        /// </summary>
        public void SetPlayer(PeerId peer, NetworkIdentity? player)
        {
            Server server = RequireServer();
            if (player is object)
            {
                CapturePose(RequireSpawned(player, nameof(player)));
            }
            server.OfSession!.SetPlayer(peer, player?.Id ?? NetEntityId.None);
            if (GetPlayer(peer) is NetworkIdentity former)
            {
                SetIsPlayer(former, false);
            }
            if (player is object)
            {
                // One that the game hands out stays where it is, even if it has waited for another since the last map.
                (player.OwnerSetAt, player.IsAstray) = (Polls, player.IsAstray && player.IsPlayer);
                TakeOwner(player, peer);
            }
        }

        /// <summary>The library is ahead of the events, and may have given the object to another since.</summary>
        private void ReviewPlayer(NetworkIdentity identity, in EntityInfo info) =>
            SetIsPlayer(identity, info.IsPlayer && info.Owner == identity.Owner);

        /// <summary>A peer has one player, so this displaces any other of its owner's.</summary>
        private void SetIsPlayer(NetworkIdentity identity, bool isPlayer)
        {
            players.Remove((ulong)identity.PlayerOf);
            identity.PlayerOf = isPlayer ? identity.Owner : PeerId.None;
            if (identity.IsPlayer)
            {
                if (GetPlayer(identity.Owner) is NetworkIdentity former)
                {
                    former.PlayerOf = PeerId.None;
                }
                players[(ulong)identity.Owner] = identity;
                isPlayerAwaited &= !identity.IsOwner;
            }
        }

        private void OnPeerReady(PeerId peer, MapId map)
        {
            PeerInfo info = Server!.GetPeerInfo(peer);
            if (info.Map != map || !info.IsReady)
            {
                return;
            }
            if (isLoading && map == Map)
            {
                earlyPeers.Add(peer);
                return;
            }
            if (Find(info.Player) is NetworkIdentity player)
            {
                Try(() => Place(player, peer, map), player.Map != map || player.IsAstray);
            }
            else if (PlayerPrefab != null && (peer == LocalPeer || !PlayerPrefab.Kind.ClientSpawn))
            {
                Try(() => SpawnPlayer(peer, map));
            }
            peerReady.Raise(this, new ReadyInfo(peer, map));
        }

        /// <summary>
        /// Once the server has its level, the players that came along go to their spawn points. Others would otherwise
        /// see a slow loader's player where it stood in the last map.
        /// </summary>
        private void PlaceSurvivingPlayers()
        {
            if (Server != null && !isLoading)
            {
                objects.FindAll(it => it.IsAstray)
                    .ForEach(it => Try(() => Place(it, it.Owner, Map), IsFollowedByItsPeer(it)));
            }
        }

        private bool IsFollowedByItsPeer(NetworkIdentity player) =>
            player.IsPlayer && player.Map == Map && FindPeer(player.Owner)?.Map == Map;

        /// <summary>Gives null for a peer that has gone, even if the event that says so is still to come.</summary>
        private PeerInfo? FindPeer(PeerId peer)
        {
            try
            {
                return Server?.GetPeerInfo(peer);
            }
            catch (TickwireException error) when (error.Status == Status.UnknownPeer)
            {
                return null;
            }
        }

        private void Place(NetworkIdentity player, PeerId peer, MapId map)
        {
            player.IsAstray = false;
            Move(player, map, SpawnPoint?.Invoke(peer) ?? player.MapPose);
        }

        /// <summary>
        /// A player whose spawn is still among the events goes with its map, so its client must not wait for it.
        /// </summary>
        private void DropUnheardPlayer(Server server, PeerId peer, MapId map)
        {
            NetEntityId player = server.GetPeerInfo(peer).Player;
            if (player != NetEntityId.None && Find(player) is null && server.GetEntityInfo(player).Map == map)
            {
                server.OfSession!.Despawn(player);
            }
        }

        private void SpawnOwnPlayer()
        {
            // The client of a replay is no peer.
            bool isItsJob = Server == null && LocalPeer != PeerId.None && PlayerPrefab?.Kind.ClientSpawn == true;
            Try(() => SpawnPlayer(LocalPeer, Map), isItsJob && !isPlayerAwaited);
        }

        /// <summary>The server may have despawned it while this client was loading.</summary>
        private void StopAwaitingPlayer()
        {
            if (isPlayerAwaited)
            {
                isPlayerAwaited = false;
                SpawnOwnPlayer();
            }
        }

        private void SpawnPlayer(PeerId peer, MapId map)
        {
            uint group = (Server == null ? null : PlayerGroup)?.Invoke(peer) ?? 0;
            var options = new SpawnOptions { Owner = peer, IsPlayer = true, Map = map, Group = group };
            SpawnNew(PlayerPrefab!, SpawnPoint?.Invoke(peer), options);
        }

        private void ReportLocalPlayer()
        {
            NetworkIdentity? player = LocalPlayer;
            NetEntityId id = player?.Id ?? NetEntityId.None;
            if (id != reportedPlayer)
            {
                reportedPlayer = id;
                localPlayerChanged.Raise(this, player);
            }
        }
    }
}

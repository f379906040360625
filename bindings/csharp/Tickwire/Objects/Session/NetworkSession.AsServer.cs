using System;
using System.Collections.Generic;

namespace Tickwire
{
    // Acting on a server's events. A host's objects follow these alone.
    public sealed partial class NetworkSession
    {
        // Objects of this poll whose entities had gone before they were made.
        private readonly List<NetEntityId> fleeting = new List<NetEntityId>();

        private void HandleAsServer(in NetEvent next)
        {
            switch (next.Type)
            {
                case NetEventType.ServerConnected:
                    Welcome(next.Peer);
                    break;
                case NetEventType.ServerDisconnected:
                    RemovePeer(new DisconnectInfo(next.Peer, next.Reason, next.Text, next.User));
                    break;
                case NetEventType.ServerSuspended:
                    suspended.Raise(this, next.Peer);
                    break;
                case NetEventType.ServerResumed:
                    resumed.Raise(this, next.Peer);
                    break;
                case NetEventType.ServerDenied:
                    denied.Raise(this, new DenialInfo(next.Peer, next));
                    break;
                case NetEventType.ServerHandoffRefused:
                    handoffRefused.Raise(this, new HandoffFailure(next.Peer, next.Reason, next.Text));
                    break;
                case NetEventType.ServerHandoffUnanswered:
                    OnHandoffUnanswered(next.Peer);
                    break;
                case NetEventType.ServerRegistered:
                    registered.Raise(this, next.Text);
                    break;
                case NetEventType.ServerRegistrationLost:
                    registrationLost.Raise(this, next.Text);
                    break;
                case NetEventType.ServerReady:
                    OnPeerReady(next.Peer, next.Map);
                    break;
                case NetEventType.ServerSpawned:
                    OnPeerSpawned(next.Peer, next.Entity, prefabs[next.Kind]);
                    break;
                default:
                    if (Find(next.Entity) is NetworkIdentity identity)
                    {
                        HandleAsServer(next, identity);
                    }
                    break;
            }
        }

        private void HandleAsServer(in NetEvent next, NetworkIdentity identity)
        {
            switch (next.Type)
            {
                case NetEventType.ServerDespawned:
                    Remove(identity);
                    break;
                // What a host's player sees is smoothed, and gets its pose later in the frame.
                case NetEventType.ServerMoved when !identity.HasAuthority && !identity.IsInView:
                    // Not the event's pose: a handler may have teleported it since.
                    identity.Body.Show(ReadPose(identity.Id));
                    LoadChildren(identity);
                    break;
                case NetEventType.ServerOwnerChanged:
                    TakeOwner(identity, identity.OwnerSetAt == Polls ? Server!.GetOwner(identity.Id) : next.Owner);
                    break;
                case NetEventType.ServerOwnershipRequested:
                    OnOwnershipRequested(identity, next.Peer);
                    break;
                case NetEventType.ServerParentChanged:
                    TakeParent(identity, Server!.GetEntityInfo(identity.Id).Parent);
                    break;
                case NetEventType.ServerChanged:
                    TakeChange(identity, next);
                    break;
                case NetEventType.ServerCalled:
                    OnPeerCalled(identity, next);
                    break;
            }
        }

        private void HandleAsHostsPlayer(in NetEvent next)
        {
            switch (next.Type)
            {
                case NetEventType.Connected:
                    connected.Raise(this, LocalPeer = next.Peer);
                    break;
                case NetEventType.Refused or NetEventType.Disconnected:
                    ending = (next.Reason, next.Text);
                    break;
                case NetEventType.MapEntered when !isLoading || next.Map != Map:
                    Client!.Ready(next.Map);
                    break;
                case NetEventType.Entered or NetEventType.Left when Find(next.Entity) is NetworkIdentity identity:
                    identity.IsInView = next.Type == NetEventType.Entered;
                    SetVisible(identity, identity.IsInView);
                    break;
            }
        }

        private void Welcome(PeerId peer)
        {
            // Its own player's event comes a poll later, and a handler may give it something before that.
            if (Client != null && LocalPeer == PeerId.None && IsLocal(peer))
            {
                LocalPeer = peer;
            }
            AddPeer(peer);
            if (Server != null && GetArrivalData(peer) is ReadOnlyMemory<byte> data)
            {
                peerArrived.Raise(this, new ArrivalInfo(peer, data));
            }
            // A handler may have sent it to a map of its own choice.
            if (Server?.GetPeerInfo(peer) is { Map: MapId.None } info)
            {
                // A user who has come back goes to where its player waits.
                Server.EnterMap(peer, Find(info.Player)?.Map ?? Map);
            }
        }

        private bool IsLocal(PeerId peer) => Server!.GetPeerStats(peer).Transport == Transport.Local;

        private void OnPeerSpawned(PeerId peer, NetEntityId id, KindEntry entry)
        {
            // One that has been despawned again already still gets an object, for the calls in between.
            Value prefabName = ReadVariable(id, entry.PrefabVariable);
            bool isThere = prefabName.Tag != ValueTag.None;
            EntityInfo info = isThere ? Server!.GetEntityInfo(id) : default;
            if (info.SceneKey != 0)
            {
                Server!.OfSession!.Despawn(id);
                throw new InvalidOperationException($"Peer {peer} spawned an object of the level, which was undone.");
            }
            NetworkIdentity identity = Instantiate(entry, isThere ? prefabName : "");
            identity.Map = info.Map;
            Add(identity, id, entry, peer, info.IsPlayer);
            (isThere ? null : fleeting)?.Add(id);
            Settle(identity, Find(info.Parent), isThere ? ReadPose(id) : identity.Pose);
            foreach (SyncMember variable in identity.Members.Variables)
            {
                // The client could give no value to what only the server writes.
                if (variable.Settings.Writer == Writer.Server)
                {
                    EditVariable(id, variable.Id, Edit.Set(variable.Pack(Packer.Clear())));
                }
                variable.Reload(silent: true);
            }
            Announce(identity);
        }

        /// <summary>No event follows for an entity that went with a map which a handler removed.</summary>
        private void RemoveFleeting()
        {
            foreach (NetEntityId id in fleeting)
            {
                if (Server != null && Find(id) is NetworkIdentity identity)
                {
                    Remove(identity);
                }
            }
            fleeting.Clear();
        }

        private void OnOwnershipRequested(NetworkIdentity identity, PeerId peer)
        {
            (NetEntityId id, bool isAllowed) = (identity.Id, Allows(identity, peer));
            // The game's answer may have despawned it, or stopped the session.
            if (identity.Id != id)
            {
                return;
            }
            Server!.AnswerRequest(peer, id, isAllowed);
            PeerId owner = Server.GetOwner(id);
            identity.OwnerSetAt = Polls;
            TakeOwner(identity, owner);
            if (owner != peer)
            {
                Denial denial = isAllowed ? Denial.Taken : Denial.Declined;
                denied.Raise(this, new DenialInfo(peer, id, PeerAction.Request, denial));
            }
        }

        private bool Allows(NetworkIdentity identity, PeerId peer)
        {
            try
            {
                return Array.TrueForAll(identity.Behaviours, behaviour => behaviour.Allows(peer));
            }
            catch (Exception error)
            {
                Report(error);
                return false;
            }
        }

        private bool IsSeenByOwnPlayer(NetworkIdentity identity)
        {
            try
            {
                return LocalPeer != PeerId.None && Server!.IsVisible(LocalPeer, identity.Id);
            }
            catch (TickwireException error) when (error.Status is Status.UnknownPeer or Status.UnknownEntity)
            {
                return false;
            }
        }

        /// <summary>
        /// A host shows what it spawns at once, and hears nothing if that is hidden again before it is sent.
        /// </summary>
        private void ReviewUnseen()
        {
            List<NetworkIdentity>? all = null;
            foreach (NetworkIdentity identity in objects)
            {
                if (Server != null && identity.IsVisible && !identity.IsInView && !IsSeenByOwnPlayer(identity))
                {
                    (all ??= new List<NetworkIdentity>()).Add(identity);
                }
            }
            all?.ForEach(identity => SetVisible(identity, false));
        }

        private static void SetVisible(NetworkIdentity identity, bool isVisible)
        {
            if (identity.IsSpawned && identity.IsVisible != isVisible)
            {
                identity.IsVisible = isVisible;
                identity.SetRendered(isVisible);
                identity.Tell(NetworkBehaviour.Callback.VisibilityChanged);
            }
        }

        /// <summary>A host whose player was put out goes on as a server.</summary>
        private void LoseOwnPlayer()
        {
            Client!.Dispose();
            (Client, LocalPeer) = (null, PeerId.None);
            objects.ForEach(identity => identity.IsInView = false);
        }
    }
}

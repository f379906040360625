using System;

namespace Tickwire
{
    // Owners and parents.
    public sealed partial class NetworkSession
    {
        internal void SetOwner(NetworkIdentity identity, PeerId peer)
        {
            CapturePose(identity);
            if (Server != null)
            {
                Server.OfSession!.SetOwner(identity.Id, peer);
                identity.OwnerSetAt = Polls;
                TakeOwner(identity, peer);
            }
            else if (peer == PeerId.None)
            {
                Client!.ReleaseOwnership(identity.Id);
            }
            else
            {
                Client!.GiveOwnership(identity.Id, peer);
            }
        }

        /// <summary>
        /// A host asks as any client does, so that the same rules apply. What is sure to be granted it takes at once,
        /// or a lock that it sets next would come first and deny its own request.
        /// </summary>
        internal void RequestOwnership(NetworkIdentity identity)
        {
            Client client =
                Client ?? throw new InvalidOperationException("A server has no player to own it. Call SetOwner.");
            if (Server != null && identity.Entry.Prefab.Kind.Requests == Requests.Grant
                && !identity.IsOwner && IsSeenByOwnPlayer(identity) && !IsLocked(identity))
            {
                SetOwner(identity, LocalPeer);
            }
            else
            {
                client.RequestOwnership(identity.Id);
            }
        }

        internal bool IsLocked(NetworkIdentity identity)
        {
            try
            {
                return GetInfo(identity).IsLocked;
            }
            catch (TickwireException error) when (IsGone(error))
            {
                // An object's last handlers can run after its entity has gone.
                return false;
            }
        }

        internal void SetLocked(NetworkIdentity identity, bool isLocked)
        {
            if (Server != null)
            {
                Server.SetLocked(identity.Id, isLocked);
            }
            else
            {
                Client!.SetLocked(identity.Id, isLocked);
            }
        }

        internal void SetParent(NetworkIdentity identity, NetworkIdentity? parent, NetPose? pose)
        {
            if (parent is object)
            {
                CapturePose(RequireSpawned(parent, nameof(parent)));
            }
            CapturePose(identity);
            NetEntityId id = parent?.Id ?? NetEntityId.None;
            if (Server != null)
            {
                Server.OfSession!.SetParent(identity.Id, id, pose);
                TakeParent(identity, id);
            }
            else
            {
                Client!.SetParent(identity.Id, id, pose);
            }
        }

        private void TakeOwner(NetworkIdentity identity, PeerId owner)
        {
            (PeerId previous, bool wasStepped) = (identity.Owner, identity.IsStepped);
            identity.IsDeserted = owner == PeerId.None && (identity.IsPlayer || identity.IsDeserted);
            identity.Owner = owner;
            EntityInfo info = GetInfo(identity);
            ReviewPlayer(identity, info);
            if ((identity.ReviewAuthority() || wasStepped) && identity.HasAuthority)
            {
                // It goes on from the latest pose, with both velocities, and not from the older one that was shown.
                TakeParent(identity, info.Parent);
                LoadChildren(identity);
            }
            if (previous != owner)
            {
                identity.Motion.IdleTicks = 0;
                if (Server != null && wasStepped && identity.IsDeserted && FindPeer(previous) is null)
                {
                    Halt(identity);
                }
                if (previous != PeerId.None && previous == LocalPeer)
                {
                    ClearControls(identity);
                }
                identity.Tell(NetworkBehaviour.Callback.OwnerChanged, previous);
            }
        }

        private void TakeParent(NetworkIdentity identity, NetEntityId parent)
        {
            NetPose pose = ReadPose(identity.Id);
            identity.Attach(Find(parent));
            identity.Body.Place(pose);
            identity.Motion.Restart(pose);
            // A step that does this must not take the change of parent for movement.
            identity.Motion.HasTeleported = true;
        }
    }
}

using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // Who owns what, and which user a peer is.
    public sealed unsafe partial class Server
    {
        /// <summary>Gives the peer that owns an entity, or none if the server does.</summary>
        public PeerId GetOwner(NetEntityId entity)
        {
            ulong value;
            tw_server_get_owner(Handle, (ulong)entity, &value).Check();
            return (PeerId)value;
        }

        /// <summary>Lists the entities that a peer owns, as many as fit, and returns how many there are.</summary>
        public int ListOwned(PeerId peer, Span<NetEntityId> entities)
        {
            uint count;
            fixed (NetEntityId* ids = entities)
            {
                tw_server_list_owned(Handle, (ulong)peer, (ulong*)ids, (uint)entities.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>Despawns all that a peer owns, and returns how many entities that was.</summary>
        public int DespawnOwned(PeerId peer)
        {
            uint value;
            tw_server_despawn_owned(HandleOutsideSession("NetworkSession.DespawnOwned"), (ulong)peer, &value).Check();
            return (int)value;
        }

        /// <summary>
        /// Hands an entity to a peer, or with none to the server, whatever its kind and its lock say. With a new owner
        /// it is unlocked, and is nobody's player.
        /// </summary>
        public void SetOwner(NetEntityId entity, PeerId owner) =>
            tw_server_set_owner(HandleOutsideSession("NetworkIdentity.SetOwner"), (ulong)entity, (ulong)owner).Check();

        /// <summary>Locks an entity, so that requests for it are denied, or unlocks it.</summary>
        public void SetLocked(NetEntityId entity, bool isLocked) =>
            tw_server_set_locked(Handle, (ulong)entity, isLocked ? 1u : 0u).Check();

        /// <summary>Makes an entity, or none, a peer's player, and hands it to that peer if need be.</summary>
        public void SetPlayer(PeerId peer, NetEntityId player) =>
            tw_server_set_player(HandleOutsideSession("NetworkSession.SetPlayer"), (ulong)peer, (ulong)player).Check();

        /// <summary>
        /// Answers a request to own an entity, and says whether the peer has it by that. It has not when the request
        /// has ended meanwhile: another peer got the entity, or five seconds have passed.
        /// </summary>
        public bool AnswerRequest(PeerId peer, NetEntityId entity, bool isGranted)
        {
            uint value;
            tw_server_answer_request(Handle, (ulong)peer, (ulong)entity, isGranted ? 1u : 0u, &value).Check();
            return value != 0;
        }

        /// <summary>Gives the user that a peer is: what <see cref="SetUser"/> said, or its ticket, or null.</summary>
        public string? GetUser(PeerId peer)
        {
            using LentMemory loan = loop.Borrow();
            byte* user;
            tw_server_get_user(Handle, (ulong)peer, &user).Check();
            return *user == 0 ? null : Utf8.Decode(user);
        }

        /// <summary>
        /// Says which user a peer is, for a game with a login of its own. Another peer that is this user is
        /// disconnected, and entities that wait for the user pass to this one. If the user is banned, this peer is
        /// disconnected instead.
        /// </summary>
        public void SetUser(PeerId peer, string user)
        {
            fixed (byte* bytes = Utf8.Encode(user, nameof(user)))
            {
                tw_server_set_user(Handle, (ulong)peer, bytes).Check();
            }
        }

        /// <summary>
        /// Sets what the inspector calls a peer, cut to 64 bytes, in place of its user or its roster data.
        /// </summary>
        public void SetLabel(PeerId peer, string label)
        {
            fixed (byte* bytes = Utf8.Encode(label, nameof(label)))
            {
                tw_server_set_label(Handle, (ulong)peer, bytes).Check();
            }
        }
    }
}

using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // Who gets in.
    public sealed unsafe partial class Server
    {
        /// <summary>The key that clients can pin, and that tickets for this server name.</summary>
        public PublicKey PublicKey
        {
            get
            {
                TwPublicKey value;
                tw_server_get_public_key(Handle, &value).Check();
                return new PublicKey(value);
            }
        }

        /// <summary>
        /// Whether the server takes newcomers. Suspended peers can resume either way. It stays off once the server
        /// drains or closes.
        /// </summary>
        public bool IsAccepting
        {
            get
            {
                uint value;
                tw_server_is_accepting(Handle, &value).Check();
                return value != 0;
            }
            set => tw_server_set_accepting(Handle, value ? 1u : 0u).Check();
        }

        /// <summary>Changes the peer limit. A limit below the present number puts nobody out.</summary>
        public void SetMaxPeers(int maxPeers) => tw_server_set_max_peers(Handle, checked((uint)maxPeers)).Check();

        /// <summary>
        /// Lets in a newcomer that is held for approval. If the server has filled up meanwhile, this throws with
        /// <see cref="Status.LimitReached"/>, and the newcomer is still held.
        /// </summary>
        public void Accept(PeerId peer) => tw_server_accept(Handle, (ulong)peer).Check();

        /// <summary>Turns away a newcomer that is held for approval, with text for its player.</summary>
        public void Refuse(PeerId peer, string text = "")
        {
            fixed (byte* textBytes = Utf8.Encode(text, nameof(text)))
            {
                tw_server_refuse(Handle, (ulong)peer, textBytes).Check();
            }
        }

        /// <summary>Gives the ticket of a peer, or of a newcomer that is held, or null if it has none.</summary>
        public Ticket? GetPeerTicket(PeerId peer)
        {
            using LentMemory loan = loop.Borrow();
            var value = new TwTicket { size = (uint)sizeof(TwTicket) };
            tw_server_get_peer_ticket(Handle, (ulong)peer, &value).Check();
            return value.user == null ? null : new Ticket(&value);
        }

        /// <summary>Gives a copy of the payload of a peer, or of a newcomer that is held.</summary>
        public byte[] GetPeerPayload(PeerId peer)
        {
            return NativeList.Copy<byte>((first, capacity, count) =>
                tw_server_get_peer_payload(Handle, (ulong)peer, first, capacity, count));
        }

        /// <summary>
        /// Disconnects everyone at an address, and refuses it until the server stops. The address is <c>IP</c>, or
        /// <c>IP:PORT</c> whose port is ignored. An IPv6 address stands for its /64.
        /// </summary>
        public void BanAddress(string address, string text = "")
        {
            fixed (byte* addressBytes = Utf8.Encode(address, nameof(address)))
            fixed (byte* textBytes = Utf8.Encode(text, nameof(text)))
            {
                tw_server_ban_address(Handle, addressBytes, textBytes).Check();
            }
        }

        /// <summary>Lifts the ban on an address, and says whether there was one.</summary>
        public bool UnbanAddress(string address)
        {
            uint wasBanned;
            fixed (byte* addressBytes = Utf8.Encode(address, nameof(address)))
            {
                tw_server_unban_address(Handle, addressBytes, &wasBanned).Check();
            }
            return wasBanned != 0;
        }

        /// <summary>Disconnects everyone who is this user, by a ticket or not, and refuses such tickets.</summary>
        public void BanUser(string user, string text = "")
        {
            fixed (byte* userBytes = Utf8.Encode(user, nameof(user)))
            fixed (byte* textBytes = Utf8.Encode(text, nameof(text)))
            {
                tw_server_ban_user(Handle, userBytes, textBytes).Check();
            }
        }

        /// <summary>Lifts the ban on a user, and says whether there was one.</summary>
        public bool UnbanUser(string user)
        {
            uint wasBanned;
            fixed (byte* userBytes = Utf8.Encode(user, nameof(user)))
            {
                tw_server_unban_user(Handle, userBytes, &wasBanned).Check();
            }
            return wasBanned != 0;
        }
    }
}

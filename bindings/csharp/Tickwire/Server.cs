using System;
using System.Linq;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>
    /// A server in a <see cref="Loop"/>. Disposing it frees its port at once, with a goodbye to its peers that may be
    /// lost; <see cref="Close"/> is gentler.
    /// </summary>
    public sealed unsafe partial class Server : NativeObject
    {
        private readonly Loop loop;

        // The native copies are lent only while the server lives, and another thread may end that at any moment.
        private readonly string game;
        private readonly Delivery[] channels;
        private readonly PublicKey? ticketIssuer;
        private readonly string? ticketJournal;

        internal Server(Loop loop, ulong handle, ServerConfig config)
            : base(handle)
        {
            this.loop = loop;
            channels = config.Channels.ToArray();
            (game, ticketIssuer, ticketJournal) = (config.Game, config.TicketIssuer, config.TicketJournal);
        }

        internal Loop Loop => loop;

        /// <summary>The same server for its session, which makes the calls that this one then refuses.</summary>
        internal Server? OfSession { get; private set; }

        /// <summary>The IP address and port at which it listens, with the real port where 0 was asked for.</summary>
        public string Address
        {
            get
            {
                TwAddress value;
                tw_server_get_address(Handle, &value).Check();
                return Utf8.Decode(value);
            }
        }

        /// <summary>The port alone.</summary>
        public int Port
        {
            get
            {
                TwAddress value;
                tw_server_get_address(Handle, &value).Check();
                return (int)value.port;
            }
        }

        /// <summary>The last tick that was flushed.</summary>
        public Tick Tick
        {
            get
            {
                ulong value;
                tw_server_get_tick(Handle, &value).Check();
                return (Tick)value;
            }
        }

        /// <summary>The number of peers, suspended ones included.</summary>
        public int PeerCount
        {
            get
            {
                uint value;
                tw_server_get_peer_count(Handle, &value).Check();
                return (int)value;
            }
        }

        /// <summary>Whether <see cref="Close"/> has finished.</summary>
        public bool IsClosed
        {
            get
            {
                uint value;
                tw_server_is_closed(Handle, &value).Check();
                return value != 0;
            }
        }

        /// <summary>
        /// Whether calls since the last poll, such as a kick, have caused events. The next poll has them at once.
        /// </summary>
        public bool HasEvents
        {
            get
            {
                uint value;
                tw_server_has_events(Handle, &value).Check();
                return value != 0;
            }
        }

        /// <summary>Gives a copy of the server's settings, without its keys, its password and its schema.</summary>
        public ServerConfig GetConfig()
        {
            var value = new TwServerConfig { size = (uint)sizeof(TwServerConfig) };
            tw_server_get_config(Handle, &value).Check();
            return new ServerConfig(value, channels)
            {
                Game = game,
                TicketIssuer = ticketIssuer,
                TicketJournal = ticketJournal,
            };
        }

        /// <summary>Gives a copy of the server's schema, for the caller to dispose.</summary>
        public Schema GetSchema()
        {
            ulong schema;
            tw_server_get_schema(Handle, &schema).Check();
            return new Schema(schema);
        }

        /// <summary>Gives the server's totals.</summary>
        public ServerStats GetStats()
        {
            var value = new TwServerStats { size = (uint)sizeof(TwServerStats) };
            tw_server_get_stats(Handle, &value).Check();
            return new ServerStats(value);
        }

        /// <summary>Gives the state and totals of one peer's connection.</summary>
        public LinkStats GetPeerStats(PeerId peer)
        {
            var value = new TwLinkStats { size = (uint)sizeof(TwLinkStats) };
            tw_server_get_peer_stats(Handle, (ulong)peer, &value).Check();
            return new LinkStats(value);
        }

        /// <summary>Lists the peers, as many as fit, and returns how many there are.</summary>
        public int ListPeers(Span<PeerId> peers)
        {
            uint count;
            fixed (PeerId* ids = peers)
            {
                tw_server_list_peers(Handle, (ulong*)ids, (uint)peers.Length, &count).Check();
            }
            return (int)count;
        }

        /// <summary>Queues a message for one peer. A reliable one is either refused here or delivered.</summary>
        public void Send(PeerId peer, Channel channel, ReadOnlySpan<byte> data) => Queue(peer, channel, data).Check();

        /// <summary>Like <see cref="Send"/>, but returns false instead of throwing when the queue is full.</summary>
        public bool TrySend(PeerId peer, Channel channel, ReadOnlySpan<byte> data) =>
            Queue(peer, channel, data).CheckUnless(Status.QueueFull);

        /// <summary>
        /// Queues a message for every peer. A peer whose queue cannot take a reliable one is disconnected as too slow.
        /// </summary>
        public void Broadcast(Channel channel, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                tw_server_broadcast(Handle, (byte)channel, bytes, (uint)data.Length).Check();
            }
        }

        /// <summary>Like <see cref="Broadcast"/>, for some peers. Those that have left are passed over.</summary>
        public void SendToPeers(ReadOnlySpan<PeerId> peers, Channel channel, ReadOnlySpan<byte> data)
        {
            (uint count, uint size) = ((uint)peers.Length, (uint)data.Length);
            fixed (PeerId* ids = peers)
            fixed (byte* bytes = data)
            {
                tw_server_send_to_peers(Handle, (ulong*)ids, count, (byte)channel, bytes, size).Check();
            }
        }

        /// <summary>Like <see cref="Broadcast"/>, for the peers that are ready in a map.</summary>
        public void SendToMap(MapId map, Channel channel, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                tw_server_send_to_map(Handle, (ulong)map, (byte)channel, bytes, (uint)data.Length).Check();
            }
        }

        /// <summary>
        /// Gives how far the oldest undelivered message to a peer on a channel has come, or null unless it spans
        /// packets.
        /// </summary>
        public Progress? GetSendProgress(PeerId peer, Channel channel)
        {
            TwProgress value;
            tw_server_get_send_progress(Handle, (ulong)peer, (byte)channel, &value).Check();
            return Progress.From(value);
        }

        /// <summary>
        /// Gives how far the message that a peer is sending on a channel has come, or null unless it spans packets.
        /// </summary>
        public Progress? GetReceiveProgress(PeerId peer, Channel channel)
        {
            TwProgress value;
            tw_server_get_receive_progress(Handle, (ulong)peer, (byte)channel, &value).Check();
            return Progress.From(value);
        }

        /// <summary>Whether a peer has gone silent, and may still resume.</summary>
        public bool IsSuspended(PeerId peer)
        {
            uint value;
            tw_server_is_suspended(Handle, (ulong)peer, &value).Check();
            return value != 0;
        }

        /// <summary>
        /// Sets the most bytes a second that one peer is sent, in place of the config's. Null is no limit.
        /// </summary>
        public void SetBytesPerSecond(PeerId peer, int? cap) =>
            tw_server_set_bytes_per_second(Handle, (ulong)peer, Limit.From(cap)).Check();

        /// <summary>Takes a packet that the game has carried from a client. The next poll reads it.</summary>
        public void Push(RemoteId remote, ReadOnlySpan<byte> packet)
        {
            fixed (byte* bytes = packet)
            {
                tw_server_push(Handle, (ulong)remote, bytes, (uint)packet.Length).Check();
            }
        }

        /// <summary>Disconnects a peer, with text for its player.</summary>
        public void Kick(PeerId peer, string text = "")
        {
            fixed (byte* bytes = Utf8.Encode(text, nameof(text)))
            {
                tw_server_kick(Handle, (ulong)peer, bytes).Check();
            }
        }

        /// <summary>Sends the tick of this server alone.</summary>
        public void Flush() => tw_server_flush(Handle).Check();

        /// <summary>
        /// Takes no more newcomers, delivers what is queued, and disconnects every peer. Keep polling until
        /// <see cref="IsClosed"/>.
        /// </summary>
        public void Close() => tw_server_close(Handle).Check();

        internal void JoinSession(ServerConfig config) => OfSession = new Server(loop, Handle, config);

        /// <summary>Gives the handle for a call that would leave a session's objects out of step.</summary>
        private ulong HandleOutsideSession(string instead) => OfSession is null
            ? Handle
            : throw new InvalidOperationException($"This server's session would not hear of that. Call {instead}.");

        private protected override Status Destroy(ulong handle) => loop.DestroyServer(handle);

        private Status Queue(PeerId peer, Channel channel, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                return tw_server_send(Handle, (ulong)peer, (byte)channel, bytes, (uint)data.Length);
            }
        }
    }
}

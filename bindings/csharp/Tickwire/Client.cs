using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>
    /// A client in a <see cref="Loop"/>. Dispose it when it has ended. Doing so earlier sends a goodbye that may be
    /// lost; <see cref="Disconnect"/> is gentler.
    /// </summary>
    public sealed unsafe partial class Client : NativeObject
    {
        private readonly Loop loop;

        internal Client(Loop loop, ulong handle)
            : base(handle)
        {
            this.loop = loop;
        }

        /// <summary>Where the client is in its life.</summary>
        public ClientState State
        {
            get
            {
                ClientState value;
                tw_client_get_state(Handle, &value).Check();
                return value;
            }
        }

        /// <summary>The server's id for this client, or none.</summary>
        public PeerId Peer
        {
            get
            {
                ulong value;
                tw_client_get_peer(Handle, &value).Check();
                return (PeerId)value;
            }
        }

        /// <summary>The newest server tick seen in a state update.</summary>
        public Tick Tick
        {
            get
            {
                ulong value;
                tw_client_get_tick(Handle, &value).Check();
                return (Tick)value;
            }
        }

        /// <summary>The server's ticks a second, or null if that is not known.</summary>
        public int? TickRate
        {
            get
            {
                uint value;
                tw_client_get_tick_rate(Handle, &value).Check();
                return value == 0 ? null : (int)value;
            }
        }

        /// <summary>
        /// The key that the server has proven, or null until it has. A game can save it, and pin it the next time.
        /// </summary>
        public PublicKey? ServerKey
        {
            get
            {
                TwPublicKey value;
                bool found = tw_client_get_server_key(Handle, &value).CheckUnless(Status.NotConnected);
                return found ? new PublicKey(value) : null;
            }
        }

        /// <summary>
        /// Gives a copy of the schema in use, for the caller to dispose, or null unless the client is connected.
        /// </summary>
        public Schema? GetSchema()
        {
            ulong schema;
            return tw_client_get_schema(Handle, &schema).CheckUnless(Status.NotConnected) ? new Schema(schema) : null;
        }

        /// <summary>Gives the client's totals.</summary>
        public ClientStats GetStats()
        {
            var value = new TwClientStats { size = (uint)sizeof(TwClientStats) };
            tw_client_get_stats(Handle, &value).Check();
            return new ClientStats(value);
        }

        /// <summary>Gives the state and totals of the connection, or null if there is none.</summary>
        public LinkStats? GetLinkStats()
        {
            var value = new TwLinkStats { size = (uint)sizeof(TwLinkStats) };
            bool found = tw_client_get_link_stats(Handle, &value).CheckUnless(Status.NotConnected);
            return found ? new LinkStats(value) : null;
        }

        /// <summary>Queues a message for the server. A reliable one is either refused here or delivered.</summary>
        public void Send(Channel channel, ReadOnlySpan<byte> data) => Queue(channel, data).Check();

        /// <summary>Like <see cref="Send"/>, but returns false instead of throwing when the queue is full.</summary>
        public bool TrySend(Channel channel, ReadOnlySpan<byte> data) =>
            Queue(channel, data).CheckUnless(Status.QueueFull);

        /// <summary>
        /// Gives how far the oldest undelivered message to the server on a channel has come, or null unless it spans
        /// packets.
        /// </summary>
        public Progress? GetSendProgress(Channel channel)
        {
            TwProgress value;
            tw_client_get_send_progress(Handle, (byte)channel, &value).Check();
            return Progress.From(value);
        }

        /// <summary>
        /// Gives how far the message that the server is sending on a channel has come, or null unless it spans packets.
        /// </summary>
        public Progress? GetReceiveProgress(Channel channel)
        {
            TwProgress value;
            tw_client_get_receive_progress(Handle, (byte)channel, &value).Check();
            return Progress.From(value);
        }

        /// <summary>Takes a packet that the game has carried from the server. The next poll reads it.</summary>
        public void Push(ReadOnlySpan<byte> packet)
        {
            fixed (byte* bytes = packet)
            {
                tw_client_push(Handle, bytes, (uint)packet.Length).Check();
            }
        }

        /// <summary>Sends the tick of this client alone.</summary>
        public void Flush() => tw_client_flush(Handle).Check();

        /// <summary>Delivers what is queued and then leaves. Keep polling until the event that says so.</summary>
        public void Disconnect() => tw_client_disconnect(Handle).Check();

        private protected override Status Destroy(ulong handle) => loop.DestroyClient(handle);

        private Status Queue(Channel channel, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                return tw_client_send(Handle, (byte)channel, bytes, (uint)data.Length);
            }
        }
    }
}

using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>The settings of a <see cref="Client"/>.</summary>
    public sealed unsafe class ClientConfig
    {
        private TwClientConfig native;

        /// <summary>Starts from the defaults.</summary>
        public ClientConfig()
        {
            Library.Load();
            TwClientConfig defaults;
            tw_client_config_default(&defaults, (uint)sizeof(TwClientConfig)).Check();
            native = defaults;
        }

        /// <summary>What should carry the connection.</summary>
        public Transport Transport { get => (Transport)native.transport; set => native.transport = (uint)value; }

        /// <summary>The game's name and version, which must be the server's.</summary>
        public string Game { get; set; } = "";

        /// <summary>How long to try to join, not counting a wait for the game's approval.</summary>
        public TimeSpan ConnectTimeout
        {
            get => Micros.ToTimeSpan(native.connect_timeout_us);
            set => native.connect_timeout_us = Micros.From(value);
        }

        /// <summary>
        /// How long the other side may be silent before the connection is suspended, or null for no limit.
        /// </summary>
        public TimeSpan? Timeout
        {
            get => Micros.ToLimit(native.timeout_us);
            set => native.timeout_us = Micros.FromLimit(value);
        }

        /// <summary>The most bytes that may wait to be sent on one connection.</summary>
        public long QueueBytes { get => (long)native.queue_bytes; set => native.queue_bytes = checked((ulong)value); }

        /// <summary>How much longer a suspended connection can resume. With zero, a silence ends it.</summary>
        public TimeSpan Resume
        {
            get => Micros.ToTimeSpan(native.resume_us);
            set => native.resume_us = Micros.From(value);
        }

        /// <summary>The most bytes a second that the client sends, from 1,000 up, or null for no limit.</summary>
        public int? BytesPerSecond
        {
            get => Limit.ToNullable(native.bytes_per_second);
            set => native.bytes_per_second = Limit.From(value);
        }

        /// <summary>The server's password, which the server has to prove that it knows too. Empty is none.</summary>
        public string Password { get; set; } = "";

        /// <summary>
        /// The key that the server has to prove. Without a key, a password or a ticket, any server is believed.
        /// </summary>
        public PublicKey? ServerKey { get; set; }

        /// <summary>
        /// A signed ticket from the game's backend, or empty. It is shown only to the server whose key it names.
        /// </summary>
        public ReadOnlyMemory<byte> Ticket { get; set; }

        /// <summary>Up to 4,096 bytes for the game on the server, such as a player's name.</summary>
        public ReadOnlyMemory<byte> Payload { get; set; }

        /// <summary>Starts a native client. With no address, the game carries its packets.</summary>
        internal ulong Connect(ulong loop, byte[]? address)
        {
            TwClientConfig config = native;
            TwPublicKey key = ServerKey.GetValueOrDefault().Native;
            config.server_key = ServerKey is null ? null : &key;
            ReadOnlySpan<byte> ticket = Ticket.Span, payload = Payload.Span;
            fixed (byte* text = address, ticketBytes = ticket, payloadBytes = payload)
            fixed (byte* game = Utf8.Encode(Game, nameof(Game)))
            fixed (byte* password = Utf8.Encode(Password, nameof(Password)))
            {
                config.game = game;
                config.password = password;
                config.ticket = ticketBytes;
                config.ticket_size = (uint)ticket.Length;
                config.payload = payloadBytes;
                config.payload_size = (uint)payload.Length;
                ulong client;
                Status status = address is null
                    ? tw_loop_connect_custom(loop, &config, &client)
                    : tw_loop_connect(loop, text, &config, &client);
                status.Check();
                return client;
            }
        }
    }
}

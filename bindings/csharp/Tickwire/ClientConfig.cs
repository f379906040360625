using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>The settings of a <see cref="Client"/>.</summary>
    public sealed unsafe class ClientConfig : EndpointConfig
    {
        private TwClientConfig native;

        /// <summary>Starts from the defaults.</summary>
        public ClientConfig()
        {
            Library.Load();
            TwClientConfig defaults;
            tw_client_config_default(&defaults, (uint)sizeof(TwClientConfig)).Check();
            native = defaults;
            Link = (defaults.timeout_us, defaults.resume_us, defaults.queue_bytes, defaults.bytes_per_second);
        }

        /// <summary>What should carry the connection.</summary>
        public TransportChoice Transport
        {
            get => (TransportChoice)native.transport;
            set => native.transport = (uint)value;
        }

        /// <summary>How long to try to join, not counting a wait for the game's approval.</summary>
        public TimeSpan ConnectTimeout
        {
            get => Micros.ToTimeSpan(native.connect_timeout_us);
            set => native.connect_timeout_us = Micros.From(value);
        }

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

        /// <summary>
        /// Starts a native client. With no address, it joins a host or the game carries its packets. With a service,
        /// the address is a join code.
        /// </summary>
        internal ulong Connect(ulong loop, byte[]? address, Server? host, Rendezvous? rendezvous)
        {
            using var copies = new NativeCopies();
            TwClientConfig config = native;
            (config.timeout_us, config.resume_us, config.queue_bytes, config.bytes_per_second) = Link;
            config.schema = Schema?.Handle ?? 0;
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
                Status status = host != null ? tw_server_join(host.Handle, &config, &client)
                    : rendezvous != null
                        ? tw_loop_connect_by_code(loop, rendezvous.CopyTo(copies), text, &config, &client)
                    : address is null ? tw_loop_connect_custom(loop, &config, &client)
                    : tw_loop_connect(loop, text, &config, &client);
                status.Check();
                return client;
            }
        }
    }
}

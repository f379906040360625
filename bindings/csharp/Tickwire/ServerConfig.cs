using System;
using System.Collections.Generic;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>The settings of a <see cref="Server"/>.</summary>
    public sealed unsafe class ServerConfig
    {
        private TwServerConfig native;

        /// <summary>Starts from the defaults.</summary>
        public ServerConfig()
        {
            Library.Load();
            TwServerConfig defaults;
            tw_server_config_default(&defaults, (uint)sizeof(TwServerConfig)).Check();
            native = defaults;
            ReadChannels(defaults);
        }

        internal ServerConfig(in TwServerConfig native)
        {
            this.native = native;
            ReadChannels(native);
        }

        /// <summary>The most peers at one time, from 1 to 60,000.</summary>
        public int MaxPeers { get => (int)native.max_peers; set => native.max_peers = checked((uint)value); }

        /// <summary>How many times a second the caller will flush, from 1 to 1,000.</summary>
        public int TickRate { get => (int)native.tick_rate; set => native.tick_rate = checked((uint)value); }

        /// <summary>The game's name and version, in at most 64 bytes. A client with another is refused.</summary>
        public string Game { get; set; } = "";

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

        /// <summary>The most bytes a second that one peer is sent, from 1,000 up, or null for no limit.</summary>
        public int? BytesPerSecond
        {
            get => Limit.ToNullable(native.bytes_per_second);
            set => native.bytes_per_second = Limit.From(value);
        }

        /// <summary>What each channel promises. It starts with the two fixed ones; add up to 14 of your own.</summary>
        public IList<Delivery> Channels { get; } = new List<Delivery>();

        /// <summary>
        /// The key that the server proves itself with. With null, it makes a new one each time it starts.
        /// </summary>
        public ServerKey? Key { get; set; }

        /// <summary>What a client has to know to get in. Empty is no password.</summary>
        public string Password { get; set; } = "";

        /// <summary>The public key of the backend that signs tickets. With one, every client needs a ticket.</summary>
        public PublicKey? TicketIssuer { get; set; }

        /// <summary>
        /// The file in which used tickets outlast a restart. A server with both <see cref="TicketIssuer"/> and <see
        /// cref="Key"/> needs one.
        /// </summary>
        public string? TicketJournal { get; set; }

        /// <summary>
        /// How long each newcomer is held for the game to accept or refuse, or null to let it in at once.
        /// </summary>
        public TimeSpan? Approval
        {
            get => Micros.ToLimit(native.approval_us);
            set => native.approval_us = Micros.FromLimit(value);
        }

        /// <summary>
        /// A peer that sends more packets, messages and moves than this in a second is disconnected as too fast.
        /// </summary>
        public int MaxMessagesPerSecond
        {
            get => (int)native.max_messages_per_second;
            set => native.max_messages_per_second = checked((uint)value);
        }

        /// <summary>Starts a native server. With no address, the game carries its packets.</summary>
        internal ulong Listen(ulong loop, byte[]? address)
        {
            TwServerConfig config = native;
            // The native library refuses a count that is over the limit.
            config.channel_count = (uint)Channels.Count;
            for (int i = 0; i < Math.Min(Channels.Count, Library.MaxChannels); i++)
            {
                config.channels[i] = (uint)Channels[i];
            }
            TwServerKey key = Key?.Native ?? default;
            TwPublicKey issuer = TicketIssuer.GetValueOrDefault().Native;
            config.key = Key is null ? null : &key;
            config.ticket_issuer = TicketIssuer is null ? null : &issuer;
            fixed (byte* text = address)
            fixed (byte* game = Utf8.Encode(Game, nameof(Game)))
            fixed (byte* password = Utf8.Encode(Password, nameof(Password)))
            fixed (byte* journal = Utf8.Encode(TicketJournal ?? "", nameof(TicketJournal)))
            {
                config.game = game;
                config.password = password;
                config.ticket_journal = journal;
                ulong server;
                Status status = address is null
                    ? tw_loop_listen_custom(loop, &config, &server)
                    : tw_loop_listen(loop, text, &config, &server);
                status.Check();
                return server;
            }
        }

        private void ReadChannels(TwServerConfig config)
        {
            for (int i = 0; i < config.channel_count; i++)
            {
                Channels.Add((Delivery)config.channels[i]);
            }
        }
    }
}

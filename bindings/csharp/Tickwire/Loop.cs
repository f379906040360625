using System;
using System.Threading;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>
    /// Runs servers and clients. Each frame, call <see cref="Poll"/>, run the game, and call <see cref="Flush"/>. A
    /// loop and all that is in it serve one thread at a time; a second thread waits. Disposing it frees its servers,
    /// clients and searches.
    /// </summary>
    public sealed unsafe partial class Loop : NativeObject
    {
        // Also the lock that keeps a poll from meeting a server or client that is half added or half removed.
        private readonly EventReader reader = new EventReader();

        /// <summary>Creates a loop on the real network.</summary>
        public Loop(LoopConfig? config = null)
            : base(Create(config ?? new LoopConfig()))
        {
        }

        internal Loop(ulong handle)
            : base(handle)
        {
        }

        /// <summary>The time on the loop's clock.</summary>
        public TimeSpan Now
        {
            get
            {
                ulong value;
                tw_loop_now(Handle, &value).Check();
                return Micros.ToTimeSpan(value);
            }
        }

        /// <summary>The date on the loop's host. Only tickets use it.</summary>
        public DateTimeOffset Date
        {
            get
            {
                ulong value;
                tw_loop_get_date(Handle, &value).Check();
                return UnixTime.ToDate(value);
            }
        }

        /// <summary>Whether the last poll left input unread, so that it pays to poll again at once.</summary>
        public bool HasBacklog
        {
            get
            {
                uint value;
                tw_loop_has_backlog(Handle, &value).Check();
                return value != 0;
            }
        }

        internal long Polls { get; private set; }

        /// <summary>
        /// Starts a server on UDP and TCP at one port. The address is <c>HOST:PORT</c>, <c>HOST</c>, or <c>:PORT</c>
        /// or empty for every address. Port 0 takes any free port. A host is an IP address, or a name, whose lookup
        /// blocks.
        /// </summary>
        public Server Listen(string address, ServerConfig? config = null) =>
            AddServer(Utf8.Encode(address, nameof(address)), config ?? new ServerConfig());

        /// <summary>
        /// Starts a server with no sockets. Its players come by <see cref="Join"/>, or over a transport of the game's
        /// own by <see cref="Server.Push"/>.
        /// </summary>
        public Server ListenWithoutSockets(ServerConfig? config = null) =>
            AddServer(null, config ?? new ServerConfig());

        /// <summary>
        /// Starts a client of one of this loop's servers: the host's player, whose packets stay in memory. It needs no
        /// ticket. Where its config has no game's name or no password, it takes the server's.
        /// </summary>
        public Client Join(Server server, ClientConfig? config = null)
        {
            if (server?.Loop != this)
            {
                throw new ArgumentException("Pass a server of this loop, or use Connect.", nameof(server));
            }
            return AddClient(null, config ?? new ClientConfig(), server);
        }

        /// <summary>Starts a client that joins <c>HOST</c> or <c>HOST:PORT</c>. An event tells how that went.</summary>
        public Client Connect(string address, ClientConfig? config = null) =>
            AddClient(Utf8.Encode(address, nameof(address)), config ?? new ClientConfig());

        /// <summary>
        /// Starts a client with no socket, whose packets the game carries. Its config's transport does not apply.
        /// </summary>
        public Client ConnectCustom(ClientConfig? config = null) => AddClient(null, config ?? new ClientConfig());

        /// <summary>
        /// Starts a client that plays a replay file, as a spectator of its map. A file from another game is refused,
        /// unless the name is empty.
        /// </summary>
        public Client PlayReplay(string path, string game = "")
        {
            lock (reader)
            {
                ulong handle;
                fixed (byte* file = Utf8.Encode(path, nameof(path)), name = Utf8.Encode(game, nameof(game)))
                {
                    tw_loop_play_replay(Handle, file, name, &handle).Check();
                }
                return reader.Clients[handle] = new Client(this, handle);
            }
        }

        /// <summary>
        /// Reads the network, sends what timers owe, and gives the events, which the next poll overwrites. It returns
        /// as soon as there are some, when its work budget is spent, on a signal, or at the timeout.
        /// </summary>
        /// <param name="timeout">Zero not to wait, or <see cref="Timeout.InfiniteTimeSpan"/> for no limit.</param>
        public ReadOnlySpan<NetEvent> Poll(TimeSpan timeout = default)
        {
            ulong micros = timeout == Timeout.InfiniteTimeSpan ? ulong.MaxValue : Micros.From(timeout);
            lock (reader)
            {
                Polls++;
                TwEventBatch batch;
                tw_loop_poll(Handle, micros, &batch).Check();
                using (Borrow())
                {
                    // This throws if another thread has destroyed the loop since the poll, and the batch with it.
                    _ = Now;
                    return reader.Read(batch);
                }
            }
        }

        /// <summary>Sends the tick of every server and client in the loop.</summary>
        public void Flush() => tw_loop_flush(Handle).Check();

        /// <summary>
        /// Gives the packets that wait for the game to carry them, which the next pull overwrites. Call it after each
        /// poll and each flush.
        /// </summary>
        public ReadOnlySpan<Packet> Pull()
        {
            lock (reader)
            {
                TwPacketBatch batch;
                tw_loop_pull(Handle, &batch).Check();
                using (Borrow())
                {
                    // This throws if another thread has destroyed the loop since the pull, and the batch with it.
                    _ = Now;
                    return reader.Read(batch);
                }
            }
        }

        /// <summary>
        /// Does this to all of the loop's packets, once on their way out and once on their way in. Null switches it
        /// off.
        /// </summary>
        public void SetConditions(Conditions? conditions)
        {
            TwConditions native = (conditions ?? new Conditions()).Native;
            tw_loop_set_conditions(Handle, &native).Check();
        }

        /// <summary>Hold this from a call that lends until what it lent is copied.</summary>
        internal LentMemory Borrow() => LentMemory.Read(reader);

        internal Status DestroyServer(ulong handle)
        {
            lock (reader)
            {
                reader.Servers.Remove(handle);
                return tw_server_destroy(handle);
            }
        }

        internal Status DestroyClient(ulong handle)
        {
            lock (reader)
            {
                reader.Clients.Remove(handle);
                return tw_client_destroy(handle);
            }
        }

        private protected override Status Destroy(ulong handle)
        {
            using (LentMemory.Free())
            {
                return tw_loop_destroy(handle);
            }
        }

        private static ulong Create(LoopConfig config)
        {
            TwLoopConfig native = config.Native;
            ulong handle;
            tw_loop_create(&native, &handle).Check();
            return handle;
        }

        private Server AddServer(byte[]? address, ServerConfig config)
        {
            lock (reader)
            {
                ulong handle = config.Listen(Handle, address);
                return reader.Servers[handle] = new Server(this, handle, config);
            }
        }

        private Client AddClient(
            byte[]? address, ClientConfig config, Server? host = null, Rendezvous? rendezvous = null)
        {
            lock (reader)
            {
                ulong handle = config.Connect(Handle, address, host, rendezvous);
                return reader.Clients[handle] = new Client(this, handle);
            }
        }
    }
}

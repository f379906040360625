using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Tickwire.Generated;

namespace Tickwire
{
    /// <summary>
    /// One side of a game made of objects: a server, a client, or a host that is both. Register the prefabs, start it,
    /// and call <see cref="Update"/> in every frame. It serves one thread at a time, and can be started again once it
    /// has stopped.
    /// </summary>
    public sealed partial class NetworkSession : IDisposable
    {
        private static readonly TimeSpan ConnectPoll = TimeSpan.FromMilliseconds(2);

        private readonly PrefabRegistry prefabs = new PrefabRegistry();
        private readonly List<PeerId> peers = new List<PeerId>();
        private Ticker? ticker;
        private TaskCompletionSource<bool>? connecting;
        private bool isClosing, isStopping;

        /// <summary>
        /// Makes one on a new loop, or on one that it then owns and disposes, such as a <see cref="Sim"/>'s.
        /// </summary>
        public NetworkSession(Loop? loop = null)
        {
            if (loop?.HasSession == true)
            {
                throw new ArgumentException("The loop has a session already. Give each its own.", nameof(loop));
            }
            Loop = loop ?? new Loop();
            Loop.HasSession = true;
            Packer = new Packer(this);
        }

        /// <summary>
        /// The loop that it runs on. Leave polling and flushing it to the session, which flushes at its own tick rate.
        /// </summary>
        public Loop Loop { get; }

        /// <summary>
        /// Its server, or null. Where the session or an object has a call for the same thing, use that. This one
        /// throws on a call that spawns, despawns, changes an owner, a player or a parent, moves an entity to a map or
        /// removes a map. The session does not hear of poses or variables that are set here.
        /// </summary>
        public Server? Server { get; private set; }

        /// <summary>Its client, or null. The session does not hear of what is done to entities here.</summary>
        public Client? Client { get; private set; }

        /// <summary>Whether it has been started, and has not stopped.</summary>
        public bool IsRunning => Server != null || Client != null;

        /// <summary>The id of its own player's peer, once that is connected.</summary>
        public PeerId LocalPeer { get; private set; }

        /// <summary>All the peers of the server, in the order of their coming.</summary>
        public IReadOnlyList<PeerId> Peers => peers;

        /// <summary>The server's ticks a second, or 0 until that is known.</summary>
        public int TickRate { get; private set; }

        /// <summary>The length of a tick, in seconds.</summary>
        public float TickSeconds => TickRate == 0 ? 0 : 1f / TickRate;

        /// <summary>
        /// The server's present: on the server the tick that is being made, and on a client an estimate.
        /// </summary>
        public Moment Time => Server != null ? Moment.At(Server.Tick + 1) : Client?.GetServerTime(Now) ?? default;

        /// <summary>
        /// What each peer gets as its player once it has loaded its map. If its kind lets clients spawn it, each does
        /// so itself, and the server needs no game code.
        /// </summary>
        public Prefab? PlayerPrefab { get; set; }

        /// <summary>
        /// Says where a peer's player starts, and where it goes in each new map. Without this, it is where its prefab
        /// makes it. A client that spawns its own player asks this for that, and the server asks for the rest.
        /// </summary>
        public Func<PeerId, NetPose>? SpawnPoint { get; set; }

        /// <summary>
        /// On the server, says which group a peer's new player is in, before its <c>OnSpawn</c> and before anyone hears
        /// of it. It is not asked for a player that a client spawns, or that the game spawns itself.
        /// </summary>
        public Func<PeerId, uint>? PlayerGroup { get; set; }

        /// <summary>What loads a map's level. Without one, there is nothing to load.</summary>
        public ILevel? Level { get; set; }

        internal Packer Packer { get; }

        internal bool HasSockets { get; private set; }

        internal TimeSpan Now => Loop.Now;

        /// <summary>An engine calls the frame's steps, whatever the game awaits.</summary>
        internal bool IsDriven { get; set; }

        /// <summary>
        /// Makes a prefab spawnable. The server and its clients need the same ones at the start. One that is registered
        /// later has to have the same behaviours and settings as one of those.
        /// </summary>
        public Prefab Register(Prefab prefab)
        {
            prefabs.Add(prefab ?? throw new ArgumentNullException(nameof(prefab)));
            return prefab;
        }

        /// <summary>Gives the registered prefab of a name, or null.</summary>
        public Prefab? FindPrefab(string name) => prefabs.Find(name);

        /// <summary>
        /// Gives the schema of the prefabs. Saved as a file, it is what <c>tickwire serve --schema</c> takes.
        /// </summary>
        public Schema CreateSchema()
        {
            if (PlayerPrefab != null)
            {
                Register(PlayerPrefab);
            }
            return prefabs.BuildSchema();
        }

        /// <summary>
        /// Starts a server with one map, which every peer is sent to. It sets the config's schema and roster.
        /// </summary>
        /// <param name="address">
        /// As for <see cref="Loop.Listen"/>, or null for no socket: offline, or over the game's own transport.
        /// </param>
        /// <param name="config">The server's settings. A channel that it lacks is reliable and ordered.</param>
        /// <param name="map">The settings of that map.</param>
        public void StartServer(string? address = "", ServerConfig? config = null, MapConfig? map = null) =>
            Start(() => Listen(address, config ?? new ServerConfig(), map, null));

        /// <summary>The same with a player of its own.</summary>
        public void StartHost(
            string? address = "", ServerConfig? config = null, MapConfig? map = null, ClientConfig? player = null) =>
            Start(() => Listen(address, config ?? new ServerConfig(), map, player ?? new ClientConfig()));

        /// <summary>
        /// Starts to join <c>HOST</c> or <c>HOST:PORT</c>. <see cref="Connected"/> or <see cref="Disconnected"/>
        /// follows.
        /// </summary>
        public void StartClient(string address, ClientConfig? config = null) =>
            StartClient(config, ready => Loop.Connect(address, ready));

        /// <summary>
        /// Starts to join over the game's own transport, which takes packets from <see cref="Loop.Pull"/> and gives
        /// them to <see cref="Client.Push"/>.
        /// </summary>
        public void StartCustomClient(ClientConfig? config = null) =>
            StartClient(config, ready => Loop.ConnectCustom(ready));

        /// <summary>
        /// Starts to play a lockstep replay, and loads its map's level. It has no peers and no objects, and its turns
        /// come from <see cref="Client"/>. A file from another game is refused, unless the name is empty.
        /// </summary>
        public void StartReplay(string path, string game = "") => StartClient(null, _ => Loop.PlayReplay(path, game));

        /// <summary>
        /// Joins a server. Outside an engine it polls by itself until then, so do not call <see cref="Update"/>
        /// meanwhile.
        /// </summary>
        /// <exception cref="ConnectionException">The server refused, or could not be reached.</exception>
        public Task ConnectAsync(string address, ClientConfig? config = null, CancellationToken cancel = default) =>
            AwaitConnection(() => StartClient(address, config), cancel);

        /// <summary>
        /// Starts to stop, once what is queued has been delivered. Keep updating while it is running.
        /// </summary>
        public void Close()
        {
            isClosing = IsRunning;
            if (Server != null)
            {
                Server.Close();
            }
            else
            {
                Client?.Disconnect();
            }
        }

        /// <summary>
        /// Stops at once: despawns every object here, says goodbye without waiting, and frees the port.
        /// </summary>
        public void Stop() => Stop(Server != null ? Reason.ServerClosed : Reason.Left, "");

        /// <summary>Stops, and frees the loop.</summary>
        public void Dispose()
        {
            Stop();
            Loop.Dispose();
        }

        private void Start(Action start)
        {
            if (IsRunning)
            {
                throw new InvalidOperationException("The session is running. Stop it before starting it again.");
            }
            try
            {
                start();
            }
            catch
            {
                Release();
                throw;
            }
        }

        private void StartClient(ClientConfig? config, Func<ClientConfig, Client> connect) => Start(() =>
        {
            using Schema schema = CreateSchema();
            (config ??= new ClientConfig()).Schema = schema;
            Client = connect(config);
            prefabs.Freeze();
        });

        private async Task AwaitConnection(Action start, CancellationToken cancel)
        {
            start();
            var outcome = new TaskCompletionSource<bool>();
            connecting = outcome;
            while (!outcome.Task.IsCompleted)
            {
                if (cancel.IsCancellationRequested)
                {
                    connecting = null;
                    Stop();
                    cancel.ThrowIfCancellationRequested();
                }
                // An engine's context brings this back to its main thread.
                await Task.Delay(ConnectPoll, CancellationToken.None).ConfigureAwait(true);
                if (!IsDriven && !outcome.Task.IsCompleted)
                {
                    Receive();
                }
            }
            await outcome.Task.ConfigureAwait(true);
        }

        private void Listen(string? address, ServerConfig config, MapConfig? map, ClientConfig? player)
        {
            using Schema schema = CreateSchema();
            (config.Schema, config.Roster) = (schema, true);
            while (config.Channels.Count <= prefabs.LastChannel)
            {
                config.Channels.Add(Delivery.ReliableOrdered);
            }
            Server = address == null ? Loop.ListenWithoutSockets(config) : Loop.Listen(address, config);
            Server.JoinSession(config);
            HasSockets = address != null;
            prefabs.Freeze();
            if (player != null)
            {
                player.Schema = schema;
                Client = Loop.Join(Server, player);
            }
            StartTicking(config.TickRate);
            ChangeMap(map ?? new MapConfig());
        }

        private void StartTicking(int rate) => (TickRate, ticker) = (rate, new Ticker(rate, Now));

        private void Stop(Reason reason, string text)
        {
            if (IsRunning && !isStopping)
            {
                TaskCompletionSource<bool>? awaited = connecting;
                var info = new DisconnectInfo(LocalPeer, reason, text);
                Release();
                awaited?.TrySetException(new ConnectionException(reason, text));
                disconnected.Raise(this, info);
            }
        }

        private void ForgetWorld()
        {
            while (objects.Count > 0)
            {
                Remove(objects[^1]);
            }
            ForgetLevel();
            ReleaseSurvivors();
            ownSpawns.Clear();
            isPlayerAwaited = false;
        }

        private void Release()
        {
            isStopping = true;
            ForgetWorld();
            prefabs.Thaw();
            Client?.Dispose();
            Server?.Dispose();
            ticker?.Dispose();
            peers.Clear();
            (Server, Client, ticker, connecting, notice) = (null, null, null, null, null);
            (LocalPeer, Map, TickRate, isClosing, isStopping) = (PeerId.None, MapId.None, 0, false, false);
            reportedPlayer = NetEntityId.None;
        }
    }

    public sealed partial class Loop
    {
        /// <summary>Two sessions would each poll away the other's events.</summary>
        internal bool HasSession { get; set; }
    }

    /// <summary>A client could not connect, or a search could not use its service.</summary>
    public sealed class ConnectionException : Exception
    {
        internal ConnectionException(Reason reason, string text)
            : base($"{reason.GetDescription()} {text}".TrimEnd()) => Reason = reason;

        /// <summary>Why. The message can also quote the server.</summary>
        public Reason Reason { get; }
    }
}

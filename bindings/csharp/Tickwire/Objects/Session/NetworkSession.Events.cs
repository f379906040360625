using System;

namespace Tickwire
{
    /// <summary>Handles one of a loop's events, which lasts until the next poll.</summary>
    public delegate void NetEventCallback(in NetEvent netEvent);

    // The events. A handler that throws is reported, and stops no other.
    public sealed partial class NetworkSession
    {
        private readonly Handlers<Action<PeerId>> connected = new();
        private readonly Handlers<Action<DisconnectInfo>> disconnected = new();
        private readonly Handlers<Action<PeerId>> suspended = new();
        private readonly Handlers<Action<PeerId>> resumed = new();
        private readonly Handlers<Action<PeerId>> peerJoined = new();
        private readonly Handlers<Action<DisconnectInfo>> peerLeft = new();
        private readonly Handlers<Action<ReadyInfo>> peerReady = new();
        private readonly Handlers<Action<MapInfo>> mapLoaded = new();
        private readonly Handlers<Action> ticked = new();
        private readonly Handlers<Action<DenialInfo>> denied = new();
        private readonly Handlers<Action<NetworkIdentity>> spawned = new();
        private readonly Handlers<Action<NetworkIdentity>> despawned = new();
        private readonly Handlers<NetEventCallback> received = new();
        private readonly Handlers<Action<Exception>> failed = new();
        private Exception? deferred;

        /// <summary>Raised with <see cref="LocalPeer"/> when this side's player has been let in.</summary>
        public event Action<PeerId> Connected
        {
            add => connected.Add(value);
            remove => connected.Remove(value);
        }

        /// <summary>Raised when the session has stopped, or could not connect.</summary>
        public event Action<DisconnectInfo> Disconnected
        {
            add => disconnected.Add(value);
            remove => disconnected.Remove(value);
        }

        /// <summary>
        /// Raised when a link has gone silent and may yet resume: on the server with that peer, and on its client with
        /// <see cref="LocalPeer"/>. Its objects stay meanwhile.
        /// </summary>
        public event Action<PeerId> Suspended
        {
            add => suspended.Add(value);
            remove => suspended.Remove(value);
        }

        /// <summary>Raised in the same way when it is back, with no reliable message lost.</summary>
        public event Action<PeerId> Resumed
        {
            add => resumed.Add(value);
            remove => resumed.Remove(value);
        }

        /// <summary>Raised on every side for each peer, this side's own too.</summary>
        public event Action<PeerId> PeerJoined
        {
            add => peerJoined.Add(value);
            remove => peerJoined.Remove(value);
        }

        /// <summary>Raised on every side when a peer has gone.</summary>
        public event Action<DisconnectInfo> PeerLeft
        {
            add => peerLeft.Add(value);
            remove => peerLeft.Remove(value);
        }

        /// <summary>
        /// Raised on the server when it and a peer have both loaded a map, after the server has spawned or
        /// placed its player. One that the client spawns comes later.
        /// </summary>
        public event Action<ReadyInfo> PeerReady
        {
            add => peerReady.Add(value);
            remove => peerReady.Remove(value);
        }

        /// <summary>Raised when this side has loaded a map's level.</summary>
        public event Action<MapInfo> MapLoaded
        {
            add => mapLoaded.Add(value);
            remove => mapLoaded.Remove(value);
        }

        /// <summary>
        /// Raised in each tick on every side, after every object's <c>OnTick</c> and before the tick is sent.
        /// </summary>
        public event Action Ticked
        {
            add => ticked.Add(value);
            remove => ticked.Remove(value);
        }

        /// <summary>Raised on the server and on the client that asked, when a request was not granted.</summary>
        public event Action<DenialInfo> Denied
        {
            add => denied.Add(value);
            remove => denied.Remove(value);
        }

        /// <summary>Raised after an object's <c>OnSpawn</c>.</summary>
        public event Action<NetworkIdentity> Spawned
        {
            add => spawned.Add(value);
            remove => spawned.Remove(value);
        }

        /// <summary>Raised after an object's <c>OnDespawn</c>.</summary>
        public event Action<NetworkIdentity> Despawned
        {
            add => despawned.Add(value);
            remove => despawned.Remove(value);
        }

        /// <summary>
        /// Raised for each of the loop's events once the session has acted on it: messages, approval, the roster,
        /// lockstep and the rest. Those of any other server or client on its loop come here too.
        /// </summary>
        public event NetEventCallback EventReceived
        {
            add => received.Add(value);
            remove => received.Remove(value);
        }

        /// <summary>
        /// Raised for an exception from the game's own code, or about an object. With no subscriber it is printed.
        /// </summary>
        public event Action<Exception> Failed
        {
            add => failed.Add(value);
            remove => failed.Remove(value);
        }

        /// <summary>
        /// Keeps the first failure of a piece of work, until a handler can run without disturbing that.
        /// </summary>
        internal void Defer(Exception error)
        {
            // Events that are held until an object is shown can leave it here after it has gone or changed hands.
            Status? status = (error as TickwireException)?.Status;
            deferred ??= status is Status.UnknownEntity or Status.NotOwner or Status.NotConnected ? null : error;
        }

        internal void Report(Exception error)
        {
            if (failed.All.Length == 0)
            {
                Console.Error.WriteLine(error);
            }
            foreach (Action<Exception> handler in failed.All)
            {
                try
                {
                    handler(error);
                }
                catch (Exception second)
                {
                    Console.Error.WriteLine(second);
                }
            }
        }

        private void ReportDeferred()
        {
            if (deferred is Exception error)
            {
                deferred = null;
                Report(error);
            }
        }
    }
}

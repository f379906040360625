using System;

namespace Tickwire
{
    // The three steps of a frame.
    public sealed partial class NetworkSession
    {
        private const int MaxExtraPolls = 4;
        private static readonly TimeSpan IdleWait = TimeSpan.FromMilliseconds(50);

        private bool isInFrame;
        private (Reason Reason, string Text)? ending;

        /// <summary>How long until the next tick: what a server with nothing else to do can wait for.</summary>
        public TimeSpan UntilTick => ticker?.UntilNext(Now) ?? IdleWait;

        internal long Polls { get; private set; }

        /// <summary>Runs a whole frame: <see cref="Receive"/>, <see cref="Smooth"/> and <see cref="Send"/>.</summary>
        public void Update(TimeSpan timeout = default)
        {
            Receive(timeout);
            Smooth();
            Send();
        }

        /// <summary>
        /// Reads the network, waiting up to the timeout for something to come, and runs the handlers.
        /// </summary>
        public void Receive(TimeSpan timeout = default)
        {
            using var step = new FrameStep(this);
            bool hasHandled = PollAndHandle(timeout);
            // A handler can put a peer out. The game's own code comes next, and must not find it as an owner.
            for (int round = 0; round < MaxExtraPolls && hasHandled && Server?.HasEvents == true; round++)
            {
                hasHandled = PollAndHandle(TimeSpan.Zero);
            }
        }

        /// <summary>
        /// Runs the steps that this side predicts, and gives every other object its pose for this frame.
        /// </summary>
        public void Smooth()
        {
            using var step = new FrameStep(this);
            if (LocalPeer != PeerId.None && !isClosing)
            {
                TimeSpan now = Now;
                Predict(now);
                ShowSamples(now);
                ShowPredicted(isDrawn: true);
            }
        }

        /// <summary>Runs the ticks that are due, and sends each.</summary>
        public void Send()
        {
            using var step = new FrameStep(this);
            // The time is read once, or ticks that take too long would never let the frame end.
            TimeSpan now = Now;
            bool hasTicked = false;
            while (ticker is Ticker running && running.Advance(now))
            {
                float lateness = Server == null ? 0 : TickSeconds - (float)running.UntilNext(now).TotalSeconds;
                hasTicked = true;
                if (!isClosing)
                {
                    RunTick(lateness);
                }
                if (IsRunning)
                {
                    Loop.Flush();
                }
            }
            if (hasTicked && LocalPeer != PeerId.None)
            {
                ShowPredicted(isDrawn: true);
            }
        }

        /// <summary>Says whether there were any events.</summary>
        private bool PollAndHandle(TimeSpan timeout)
        {
            Polls++;
            (Server? server, Client? client) = (Server, Client);
            ShowPredicted(isDrawn: false);
            ReadOnlySpan<NetEvent> events = Loop.Poll(timeout);
            long turnover = Turnover;
            (mapLeftAt, handedOffAt) = (-1, -1);
            for (int i = 0; i < events.Length; i++)
            {
                NetEventType type = events[i].Client == client ? events[i].Type : NetEventType.Unknown;
                mapLeftAt = type == NetEventType.MapLeft ? i : mapLeftAt;
                handedOffAt = type == NetEventType.HandedOff ? i : handedOffAt;
            }
            for (int i = 0; i < events.Length; i++)
            {
                ref readonly NetEvent next = ref events[i];
                bool isOwn = next.Server != null ? next.Server == server : client != null && next.Client == client;
                // A handler may stop the session, or even start it again.
                if (!isOwn || (server == Server && client == Client && Handle(events, i)))
                {
                    PassOn(next);
                }
            }
            RemoveFleeting();
            if (Server == null && Turnover != turnover)
            {
                ReviewOwnNames();
            }
            ReviewOwnDrain();
            (Reason Reason, string Text)? end = client == Client ? ending : null;
            ending = null;
            if (Server?.IsClosed == true)
            {
                Stop();
            }
            else if (end.HasValue && Server == null)
            {
                Stop(end.Value.Reason, end.Value.Text);
            }
            else if (end.HasValue)
            {
                LoseOwnPlayer();
            }
            ReportLocalPlayer();
            return !events.IsEmpty;
        }

        private void RunTick(float lateness)
        {
            ShowPredicted(isDrawn: false);
            SettleNewLevel();
            StepOnServer();
            TellAll(NetworkBehaviour.Callback.Tick);
            SettleNewLevel();
            if (IsRunning)
            {
                ticked.Raise(this);
            }
            SettleNewLevel();
            ExpireSurvivors();
            if (IsRunning)
            {
                ReviewUnseen();
                CapturePoses(lateness);
            }
        }

        /// <summary>Any part of a tick can change the map, and the next must not find players where they were.</summary>
        private void SettleNewLevel()
        {
            if (isNewlyLoaded)
            {
                // The server hears of it only with this tick.
                (isNewlyLoaded, waitingSince) = (false, Now);
                PlaceSurvivingPlayers();
            }
        }

        /// <summary>Acts on one of the session's own events, and says whether the game is to get it too.</summary>
        private bool Handle(ReadOnlySpan<NetEvent> events, int place)
        {
            ref readonly NetEvent next = ref events[place];
            try
            {
                if (DropIfFrozen(next))
                {
                    return false;
                }
                if (next.Server != null)
                {
                    HandleAsServer(next);
                }
                else if (Server != null)
                {
                    HandleAsHostsPlayer(next);
                }
                else
                {
                    HandleAsClient(events, place);
                }
            }
            catch (TickwireException error) when (IsGone(error))
            {
                // It has gone since, and the event that says so follows.
            }
            catch (Exception error)
            {
                Report(error);
            }
            ReportDeferred();
            return true;
        }

        private void PassOn(in NetEvent next)
        {
            foreach (NetEventCallback handler in received.All)
            {
                try
                {
                    handler(next);
                }
                catch (Exception error)
                {
                    Report(error);
                }
            }
        }

        /// <summary>Keeps a handler from starting a step, which would overwrite the events in hand.</summary>
        private readonly struct FrameStep : IDisposable
        {
            private readonly NetworkSession session;

            public FrameStep(NetworkSession session)
            {
                if (session.isInFrame)
                {
                    throw new InvalidOperationException(
                        "A handler cannot update its session. Leave that to the frame.");
                }
                (this.session, session.isInFrame) = (session, true);
            }

            public void Dispose() => session.isInFrame = false;
        }
    }
}

using System;
using System.IO;
using static Tickwire.Tests.Table;

namespace Tickwire.Tests
{
    /// <summary>Turns, checksums, catching up and replays.</summary>
    internal static class LockstepTests
    {
        public static void PlayersAgreeUntilOneIsAlteredAndThenAllNameIt()
        {
            using var table = new Table(new LockstepConfig { PlayersToStart = 4, Seed = 77, ChecksumInterval = 5 });
            Player[] players = { table.Admit(), table.Admit(), table.Admit() };
            table.Party.Until(() => players[0].Client.GetTurnInfo()?.ReadyPlayers == 3);
            Assert.Equal((false, null), (table.Info.IsStarted, players[0].Seat));
            table.Server.StartTurns(table.Party.Map);
            Assert.Equal(table.Party.Map, table.Party.Await(NetEventType.ServerTurnsStarted).Event.Map);
            table.Agree(40, players);
            Assert.Equal(("0 1 2", true), (table.Info.Players.ToString(), table.Info.Differing.IsEmpty));
            Assert.Equal((TurnChangeType.Started, 77ul), (players[0].Changes[0].Type, players[0].Changes[0].Seed));
            Assert.Equal(120, players[0].InputsBySource[(int)InputSource.OnTime]);
            foreach (TurnChange joined in players[0].Changes.GetRange(1, 3))
            {
                Assert.Equal(joined.Seat, table.Server.GetSeat(joined.Peer));
                Assert.Equal(joined.Peer, table.Server.GetSeatedPeer(table.Party.Map, joined.Seat));
            }

            players[1].AlterAt = (Turn)52;
            var expected = ((Turn)55, new Seats(1ul << (int)players[1].Seat!.Value));
            NetEvent verdict = table.Party.Await(NetEventType.ServerDesync).Event;
            Assert.Equal(expected, (verdict.Turn, verdict.Seats));
            foreach (Player player in players)
            {
                NetEvent e = table.Party.Await(player.Client, NetEventType.Desync).Event;
                Assert.Equal((expected, player == players[1]), ((e.Turn, e.Seats), e.IsOwn));
            }
        }

        public static void ALateJoinerStartsFromASnapshot()
        {
            using var table = new Table(new LockstepConfig { SnapshotAfter = 10 });
            Player first = table.Admit();
            table.Agree(30, first);
            Player late = table.Admit();
            // It takes no turn until it has the state.
            late.Last = Turn.Zero;
            table.Party.Await(first.Client, NetEventType.SnapshotWanted);
            Turn saved = first.Turn.Number;
            first.Client.SupplySnapshot(BitConverter.GetBytes(first.State));
            Party.Heard began = table.Party.Await(late.Client, NetEventType.TurnsFollow);
            Assert.Equal(saved, began.Event.Turn);
            (late.State, late.Last) = (BitConverter.ToUInt64(began.Data), null);
            table.Party.Until(() => table.Info.Players.Count == 2);
            table.Agree(20, first, late);
            Assert.Equal((TurnChangeType.Joined, late.Client.Peer), (late.Changes[0].Type, late.Changes[0].Peer));
        }

        public static void APlayerOrTheServerPauses()
        {
            using var table = new Table(new LockstepConfig { PlayersMayPause = true });
            Player player = table.Admit();
            table.Agree(5, player);
            player.Client.SetPaused(true);
            NetEvent paused = table.Party.Await(NetEventType.ServerPauseChanged).Event;
            Assert.Equal((player.Client.Peer, true), (paused.Peer, paused.IsPaused));
            Assert.That(table.Party.Await(player.Client, NetEventType.PauseChanged).Event.IsPaused, "the pause");
            (Turn held, TimeSpan end) = (table.Info.Turn, table.Party.Loop.Now + TimeSpan.FromMilliseconds(100));
            table.Party.Until(() => table.Party.Loop.Now > end);
            Assert.Equal((held, true), (table.Info.Turn, table.Info.IsPaused));
            Assert.Equal(true, player.Client.GetTurnInfo()?.IsPaused);
            table.Server.SetPaused(table.Party.Map, false);
            Assert.That(!table.Party.Await(player.Client, NetEventType.PauseChanged).Event.IsPaused, "word of its end");
            table.Agree(5, player);
        }

        public static void ASpectatorFollowsWithNoSeat()
        {
            using var table = new Table(new LockstepConfig { PlayersToStart = 2 });
            Player watcher = table.Admit(isSpectating: true), first = table.Admit(), second = table.Admit();
            table.Agree(20, watcher, first, second);
            Assert.Equal((null, null, 2), (watcher.Seat, watcher.Client.InputDue, table.Info.Players.Count));
            Assert.Fails(Status.NotAllowed, () => watcher.Client.SubmitInput(table.Info.Turn + 1, default));
            Assert.Equal(second.Seat, table.Party.Await(second.Client, NetEventType.SeatChanged).Event.Seat);
            table.Server.SetSpectating(second.Client.Peer, true);
            Assert.Equal(null, table.Party.Await(second.Client, NetEventType.SeatChanged).Event.Seat);
            table.Party.Until(() => table.Info.Players.Count == 1);
            table.Agree(20, watcher, first, second);
            Assert.Equal((TurnChangeType.Left, false), (watcher.Changes[^1].Type, watcher.Changes[^1].IsDropped));
        }

        public static void APlayerWhoHoldsTheGameUpIsDroppedAndComesBack()
        {
            using var table = new Table(new LockstepConfig { PlayersToStart = 2, DropAfter = TimeSpan.FromSeconds(2) });
            (Player steady, Player slow) = (table.Admit(), table.Admit());
            table.Agree(5, steady, slow);
            Seat seat = slow.Seat!.Value;
            slow.Last = slow.Turn.Number;
            table.Party.Until(() => steady.Client.GetTurnInfo()!.Value.Waiting.Contains(seat));
            Assert.That(!table.Party.Await(steady.Client, NetEventType.Waiting).Event.Seats.IsEmpty, "late seats");
            NetEvent dropped = table.Party.Await(NetEventType.ServerSeatLost).Event;
            Assert.Equal((slow.Client.Peer, seat), (dropped.Peer, dropped.Seat));
            table.Party.Until(() => slow.Seat is null && steady.Turn.Number >= dropped.Turn);
            Assert.Equal((seat, true), (steady.Changes[^1].Seat, steady.Changes[^1].IsDropped));
            slow.Last = null;
            slow.Client.SetSpectating(false);
            table.Party.Until(() => steady.Changes[^1].IsReturn);
            table.Agree(10, steady, slow);
        }

        public static void ALateInputMovesAndItsSenderIsTold()
        {
            var config = new LockstepConfig { Policy = Policy.Optimistic, InputDelay = 100, PlayersToStart = 2 };
            using var table = new Table(config);
            (Player steady, Player slow) = (table.Admit(), table.Admit());
            slow.Last = Turn.Zero;
            table.Party.Until(() => steady.Turn.Number > (Turn)5 && slow.Seat is not null);
            slow.Send((Turn)3);
            NetEvent late = table.Party.Await(slow.Client, NetEventType.InputLate).Event;
            Assert.That(late.Turn == (Turn)3 && late.MovedTo > (Turn)5, $"a later turn than 5, not {late.MovedTo}");
            table.Party.Until(() => steady.Turn.Number >= late.MovedTo);
            Assert.That(steady.InputsBySource[(int)InputSource.Late] > 0 && table.Info.LateInputs > 0, "a late input");
            Assert.That(steady.InputsBySource[(int)InputSource.Missing] >= 5, "missing inputs before it");
        }

        public static void AReplayPlaysTheSameGameEvenWhenCutShort()
        {
            string path = Path.GetTempFileName();
            try
            {
                using var table = new Table(new LockstepConfig { Seed = 9 });
                table.Server.Record(table.Party.Map, path);
                Player player = table.Admit();
                table.Agree(50, player);
                Assert.That(table.Info.IsRecording, "a recording");
                table.Server.StopRecording(table.Party.Map);
                Turn end = table.Info.Turn;
                player.Last = end;
                table.Party.Until(() => player.Turn.Number == end);
                ReplayInfo info = ReplayInfo.Load(path);
                Assert.Equal((GameName, "table", 200, 9ul), (info.Game, info.Map, info.TurnRate, info.Seed));
                Assert.Equal(((long)end, true, 1, null), (info.Turns, info.IsWhole, info.Joins, info.Desync));
                Assert.Equal(((long)end, 2 * (long)end), (info.Inputs, info.InputBytes));

                (Turn, bool, ulong) Play()
                {
                    Player viewer = table.Admit(table.Party.Loop.PlayReplay(path, GameName));
                    viewer.Client.SetReplaySpeed(100);
                    NetEvent ended = table.Party.Await(viewer.Client, NetEventType.ReplayEnded).Event;
                    Assert.That(!viewer.Client.NextTurn(viewer.Turn) && viewer.Turn.Number == ended.Turn, "no more");
                    return (ended.Turn, ended.IsWhole, viewer.State);
                }
                Assert.Equal((end, true, player.State), Play());
                Assert.Fails(Status.InvalidReplay, () => table.Party.Loop.PlayReplay(path, "another game"));
                File.WriteAllBytes(path, File.ReadAllBytes(path)[..^100]);
                (Turn last, bool isWhole, _) = Play();
                Assert.That(!isWhole && last > Turn.Zero && last < end, $"a cut before turn {end}, not at {last}");
                File.WriteAllText(path, "this is no replay, and never was");
                Assert.Contains(path, Assert.Fails(Status.InvalidReplay, () => ReplayInfo.Load(path)));
            }
            finally
            {
                File.Delete(path);
            }
        }

        public static void BadSettingsAndInputsAreRefusedWithTheirCause()
        {
            using var table = new Table(new LockstepConfig { MaxInputBytes = 4, InputDelay = 3, Seed = 1 });
            Player player = table.Admit();
            table.Agree(5, player);
            (Client client, Server server, Turn now) = (player.Client, table.Server, table.Info.Turn);
            LockstepConfig copy = client.GetMapConfig()!.Lockstep!;
            Assert.Equal((4, 3, null, null), (copy.MaxInputBytes, copy.InputDelay, copy.Seed, copy.SnapshotAfter));
            string Refusal(Turn turn, int size) =>
                Assert.Fails(Status.InvalidTurnInput, () => client.SubmitInput(turn, new byte[size]));
            Assert.Contains("limit of 4", Refusal(now + 20, 5));
            Assert.Contains("in order", Refusal(now, 0));
            Assert.Contains("too far ahead", Refusal(now + 100_000, 0));
            Assert.Fails(Status.InvalidOperation, () => client.SupplySnapshot(new byte[1]));
            Assert.Fails(Status.InvalidOperation, () => client.SetReplaySpeed(2));
            Assert.Throws<ArgumentOutOfRangeException>(() => client.GetTurnsDue(-1));
            Assert.Throws<ArgumentNullException>(() => client.NextTurn(null!));
            client.SetPaused(true);
            Assert.Equal(PeerAction.Pause, table.Party.Await(client, NetEventType.Denied).Event.Action);

            MapConfig config = server.GetMapConfig(table.Party.Map);
            Assert.Equal(1ul, config.Lockstep!.Seed);
            config.Lockstep.TurnRate = 0;
            Assert.Contains("turn_rate", Assert.Throws<TickwireException>(() => server.CreateMap(config)).Message);
            config.Lockstep = null;
            Assert.Fails(Status.InvalidOperation, () => server.GetLockstepInfo(server.CreateMap(config)));
        }

        public static void SteadyTurnsAllocateNothing()
        {
            using var table = new Table(new LockstepConfig { PlayersToStart = 2 });
            Player[] players = { table.Admit(), table.Admit() };
            table.Agree(150, players);
            long allocated = 0;
            table.Party.OnTick = () =>
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                players[0].Frame();
                players[1].Frame();
                _ = table.Info;
                allocated += GC.GetAllocatedBytesForCurrentThread() - before;
            };
            table.Agree(200, players);
            Assert.Equal(0, allocated);
        }
    }
}

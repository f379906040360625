using System;

namespace Tickwire.Examples
{
    /// <summary>A player that gives orders by itself. The same frame plays a replay.</summary>
    internal sealed class Player
    {
        /// <summary>The most turns that one frame simulates while it catches up.</summary>
        private const ulong TurnsEachFrame = 50;

        private readonly Client client;
        private readonly SealedTurn turn = new SealedTurn();

        // The turn to stop after, the one to go wrong in, and the one that the game has run last.
        private readonly Turn last;
        private readonly Turn? alterAt;
        private Turn at;
        private SquadsGame game = new SquadsGame(0);

        // The player's own dice. They reach the game only through inputs.
        private SeededRandom whim = new SeededRandom(0);
        private string? failure;
        private bool isLeaving, hasLeft;

        public Player(Client client, Turn last, Turn? alterAt) =>
            (this.client, this.last, this.alterAt) = (client, last, alterAt);

        public int Play(Loop loop, Terminal terminal)
        {
            using var ticker = new Ticker(100, loop.Now);
            while (!hasLeft)
            {
                foreach (ref readonly NetEvent e in loop.Poll(ticker.UntilNext(loop.Now)))
                {
                    Handle(e);
                }
                if (ticker.Advance(loop.Now))
                {
                    Frame();
                    loop.Flush();
                }
                if (!isLeaving && (at >= last || terminal.StopRequested))
                {
                    Stop(null);
                }
            }
            if (failure is not null)
            {
                Console.Error.WriteLine($"error: {failure}");
                return 1;
            }
            Console.WriteLine($"turn {at:D} checksum {game.GetChecksum():x16}");
            return 0;
        }

        private void Handle(in NetEvent e)
        {
            switch (e.Type)
            {
                case NetEventType.Desync:
                    Stop($"desync at turn {e.Turn:D} in seats {e.Seats}");
                    break;
                case NetEventType.Refused or NetEventType.Disconnected:
                    string cause = $"{e.Reason.GetDescription()} {Terminal.Clean(e.Text)}";
                    failure ??= e.Reason == Reason.Left ? null : cause;
                    isLeaving = hasLeft = true;
                    break;
                case var _ when isLeaving:
                    break;
                case NetEventType.MapEntered:
                    client.Ready(e.Map);
                    break;
                case NetEventType.TurnsFollow:
                    Begin(e.Turn, e.Turn == Turn.Zero ? new SquadsGame(0) : SquadsGame.Load(e.Data));
                    break;
                case NetEventType.SnapshotWanted:
                    client.SupplySnapshot(game.Save());
                    break;
                case NetEventType.SeatChanged when e.Seat is Seat seat:
                    whim = new SeededRandom((ulong)seat);
                    Console.WriteLine($"seat {seat:D}");
                    break;
                case NetEventType.ReplayEnded:
                    Stop($"the replay ends after turn {e.Turn:D}");
                    break;
            }
        }

        private void Begin(Turn after, SquadsGame? state)
        {
            if (state is null)
            {
                Stop("the snapshot is not one of this game");
                return;
            }
            (game, at) = (state, after);
            Console.WriteLine($"began after turn {at:D}");
        }

        private void Frame()
        {
            if (isLeaving)
            {
                return;
            }
            int limit = at < last ? (int)Math.Min(last - at, TurnsEachFrame) : 0;
            for (int due = client.GetTurnsDue(limit); due > 0 && client.NextTurn(turn); due--)
            {
                RunTurn();
                if (turn.WantsChecksum)
                {
                    client.ReportChecksum(game.GetChecksum());
                }
            }
            while (client.InputDue is Turn next)
            {
                client.SubmitInput(next, Decide());
            }
        }

        private void RunTurn()
        {
            game = game.Run(turn);
            at = turn.Number;
            if (at == alterAt)
            {
                game.Alter();
            }
            if ((ulong)at % 1000 == 0)
            {
                Console.WriteLine($"ran {at:D} turns");
            }
        }

        /// <summary>Most turns have no order.</summary>
        private byte[] Decide()
        {
            int Place() => whim.Range(-SquadsGame.Field, SquadsGame.Field);
            return whim.Below(100) == 0
                ? SquadsGame.Order(whim.Range(0, SquadsGame.SquadsEach), Place(), Place())
                : Array.Empty<byte>();
        }

        /// <summary>Leaving in good order delivers the last inputs and checksums, which the others wait for.</summary>
        private void Stop(string? cause)
        {
            (failure, isLeaving) = (failure ?? cause, true);
            client.Disconnect();
        }
    }
}

#nullable enable
using System;
using System.Collections.Generic;
using Tickwire;
using Tickwire.Examples;
using UnityEngine;

namespace LockstepSquads
{
    /// <summary>Runs the simulation by the server's turns, and sends this player's orders.</summary>
    [RequireComponent(typeof(NetworkManager))]
    public sealed class SquadsPlayer : MonoBehaviour
    {
        // The most that one frame simulates while it catches up.
        private const int TurnsEachFrame = 20;

        private readonly SealedTurn turn = new SealedTurn();
        private readonly Queue<byte[]> orders = new Queue<byte[]>();
        private NetworkSession session = null!;
        private string status = "";

        /// <summary>This player's seat, if it has one.</summary>
        public Seat? Seat { get; private set; }

        /// <summary>The game, while there is one. Only a turn may change it.</summary>
        internal SquadsGame? Game { get; private set; }

        /// <summary>Sends one of this player's squads to a place, in the same coming turn on every machine.</summary>
        public void Order(int squad, int x, int y)
        {
            if (Seat != null && orders.Count < SquadsGame.SquadsEach)
            {
                orders.Enqueue(SquadsGame.Order(squad, x, y));
            }
        }

        private void Awake()
        {
            session = GetComponent<NetworkManager>().Session;
            session.EventReceived += Handle;
            session.Disconnected += _ =>
            {
                (Game, Seat) = (null, null);
                orders.Clear();
            };
        }

        private void Handle(in NetEvent e)
        {
            switch (e.Type)
            {
                // A late joiner starts from another player's snapshot, or else runs every turn.
                case NetEventType.TurnsFollow:
                    (Game, status) = (e.Turn == Turn.Zero ? new SquadsGame(0) : SquadsGame.Load(e.Data), "");
                    if (Game == null)
                    {
                        Leave("The snapshot is not one of this game");
                    }
                    break;
                case NetEventType.SnapshotWanted when Game != null:
                    session.Client!.SupplySnapshot(Game.Save());
                    break;
                case NetEventType.SeatChanged:
                    Seat = e.Seat;
                    break;
                case NetEventType.Desync:
                    Leave($"Desync at turn {e.Turn:D} in seats {e.Seats}");
                    break;
            }
        }

        private void Leave(string cause)
        {
            (Game, status) = (null, cause);
            session.Close();
        }

        private void Update()
        {
            if (Game == null || session.Client is not Client client)
            {
                return;
            }
            for (int due = client.GetTurnsDue(TurnsEachFrame); due > 0 && client.NextTurn(turn); due--)
            {
                Game = Game.Run(turn);
                if (turn.WantsChecksum)
                {
                    ulong checksum = Game.GetChecksum();
                    client.ReportChecksum(checksum);
                    status = $"Turn {turn.Number:D}, checksum {checksum:x16}";
                }
            }
            // The others wait for an input in every turn, if only an empty one.
            while (client.InputDue is Turn next)
            {
                client.SubmitInput(next, orders.Count > 0 ? orders.Dequeue() : Array.Empty<byte>());
            }
        }

        private void OnGUI() => GUI.Label(new Rect(Screen.width - 310, 10, 300, 25), status);
    }
}

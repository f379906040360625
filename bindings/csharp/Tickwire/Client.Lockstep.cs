using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // The turns of a map that runs in lockstep, or of a replay.
    public sealed unsafe partial class Client
    {
        /// <summary>
        /// The turn that the client owes an input for now. Send one, if only an empty one, until this is null.
        /// </summary>
        public Turn? InputDue
        {
            get
            {
                ulong turn;
                tw_client_input_due(Handle, &turn).Check();
                return Absent.ToTurn(turn);
            }
        }

        /// <summary>Gives how the client's lockstep map is doing, or its last one. With neither it is null.</summary>
        public TurnInfo? GetTurnInfo()
        {
            var value = new TwTurnInfo { size = (uint)sizeof(TwTurnInfo) };
            tw_client_get_turn_info(Handle, &value).Check();
            return value.is_lockstep == 0 ? null : new TurnInfo(value);
        }

        /// <summary>
        /// Gives how many turns to run in this frame. It spaces them evenly whatever the jitter, and gives more while
        /// the game is behind, up to a limit: choose one that the game can simulate in one frame.
        /// </summary>
        public int GetTurnsDue(int limit)
        {
            uint count;
            tw_client_turns_due(Handle, Limit.FromCount(limit), &count).Check();
            return (int)count;
        }

        /// <summary>Takes the next turn, due or not. If there is none, it returns false and changes nothing.</summary>
        public bool NextTurn(SealedTurn turn)
        {
            _ = turn ?? throw new ArgumentNullException(nameof(turn));
            using LentMemory loan = loop.Borrow();
            TwSealedTurn* native;
            tw_client_next_turn(Handle, &native).Check();
            if (native != null)
            {
                turn.Copy(*native);
            }
            return native != null;
        }

        /// <summary>Sends the player's input for a turn, which has to be later than that of its last input.</summary>
        public void SubmitInput(Turn turn, ReadOnlySpan<byte> input)
        {
            fixed (byte* bytes = input)
            {
                tw_client_submit_input(Handle, (ulong)turn, bytes, (uint)input.Length).Check();
            }
        }

        /// <summary>
        /// Reports a checksum of the game's state after the turn that it took last. One that the turn did not want is
        /// ignored. A spectator's and a replay's are compared with what the players agreed on.
        /// </summary>
        public void ReportChecksum(ulong checksum) => tw_client_report_checksum(Handle, checksum).Check();

        /// <summary>
        /// Answers <see cref="NetEventType.SnapshotWanted"/> with the game's whole state after the turn that it took
        /// last. No bytes decline.
        /// </summary>
        public void SupplySnapshot(ReadOnlySpan<byte> state)
        {
            fixed (byte* bytes = state)
            {
                tw_client_supply_snapshot(Handle, bytes, (uint)state.Length).Check();
            }
        }

        /// <summary>
        /// Gives up the client's seat, or asks for one. Call it before <see cref="Ready"/> to only watch, and with
        /// false to come back after being dropped. It holds until the client changes maps.
        /// </summary>
        public void SetSpectating(bool isSpectating) =>
            tw_client_set_spectating(Handle, isSpectating ? 1u : 0u).Check();

        /// <summary>
        /// Asks the server to pause the map, or to resume it. Only a player may, if the map says so. One that is on its
        /// way back to its seat may resume it.
        /// </summary>
        public void SetPaused(bool isPaused) => tw_client_set_paused(Handle, isPaused ? 1u : 0u).Check();

        /// <summary>
        /// Makes a replay's turns fall due this many times as fast, from 0 to 1,000. With 0 it is paused.
        /// </summary>
        public void SetReplaySpeed(float speed) => tw_client_set_replay_speed(Handle, speed).Check();
    }
}

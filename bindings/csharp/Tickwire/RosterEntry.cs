using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>One peer in the roster.</summary>
    public readonly struct RosterEntry
    {
        internal unsafe RosterEntry(TwRosterEntry* native)
        {
            (Peer, Map, IsReady) = ((PeerId)native->peer, (MapId)native->map, native->is_ready != 0);
            Data = new ReadOnlySpan<byte>(native->data, (int)native->data_size).ToArray();
        }

        /// <summary>The peer.</summary>
        public PeerId Peer { get; }

        /// <summary>The map that it has been sent to, or none.</summary>
        public MapId Map { get; }

        /// <summary>Whether it has loaded that map.</summary>
        public bool IsReady { get; }

        /// <summary>What the server shows beside it.</summary>
        public ReadOnlyMemory<byte> Data { get; }
    }
}

using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>What a server's report holds beside its totals.</summary>
    [Flags]
    internal enum ReportParts
    {
        /// <summary>Nothing more.</summary>
        None = 0,

        /// <summary>Every peer.</summary>
        Peers = (int)TW_REPORT_PEERS,

        /// <summary>Every map, with its entities.</summary>
        Entities = (int)TW_REPORT_ENTITIES,
    }

    // What those who run a server ask of it.
    public sealed unsafe partial class Server
    {
        private Arena<byte>? report;

        /// <summary>Whether <see cref="Drain"/> has been called.</summary>
        public bool IsDraining
        {
            get
            {
                uint value;
                tw_server_is_draining(Handle, &value).Check();
                return value != 0;
            }
        }

        /// <summary>The soonest end that a drain has asked for, on the loop's clock. Only clients get events.</summary>
        internal (TimeSpan End, string Text)? Notice { get; private set; }

        /// <summary>
        /// Starts to drain: takes no newcomers, tells every client, and closes after a time, or as soon as it has no
        /// peers. A later call can only bring that forward. The time is at most 7 days.
        /// </summary>
        public void Drain(TimeSpan time, string text = "")
        {
            fixed (byte* textBytes = Utf8.Encode(text, nameof(text)))
            {
                tw_server_drain(Handle, Micros.From(time), textBytes).Check();
            }
            TimeSpan end = loop.Now + time;
            Notice = Notice?.End <= end ? Notice : (end, text);
        }

        /// <summary>
        /// Gives what an inspector shows, as bytes that only Tickwire.Ops reads. The next report overwrites them.
        /// </summary>
        /// <param name="parts">What it holds beside the totals.</param>
        /// <param name="view">A peer whose view it holds too, or none.</param>
        internal ReadOnlySpan<byte> Report(ReportParts parts = ReportParts.None, PeerId view = PeerId.None)
        {
            using LentMemory loan = loop.Borrow();
            byte* bytes;
            uint size;
            tw_server_report(Handle, (uint)parts, (ulong)view, &bytes, &size).Check();
            (report ??= new Arena<byte>()).Clear();
            return report.Keep(new ReadOnlySpan<byte>(bytes, (int)size)).Span;
        }
    }
}

using System;
using System.Collections.Generic;

namespace Tickwire.Interop
{
    /// <summary>
    /// Copies a loop's events into managed buffers that it reuses. No span that a game holds then points into native
    /// memory, so keeping one too long gives stale data and never a crash.
    /// </summary>
    internal sealed unsafe class EventReader
    {
        private NetEvent[] events = Array.Empty<NetEvent>();
        private byte[] payloads = Array.Empty<byte>();
        private int payloadsUsed;

        public Dictionary<ulong, Server> Servers { get; } = new Dictionary<ulong, Server>();

        public Dictionary<ulong, Client> Clients { get; } = new Dictionary<ulong, Client>();

        public ReadOnlySpan<NetEvent> Read(TwEventBatch batch)
        {
            int count = (int)batch.count;
            if (count > events.Length)
            {
                events = new NetEvent[Math.Max(count, 2 * events.Length)];
            }
            payloadsUsed = 0;
            for (int i = 0; i < count; i++)
            {
                var native = (TwEvent*)((byte*)batch.first + (i * batch.stride));
                Server? server = native->server == 0 ? null : Servers[native->server];
                Client? client = native->client == 0 ? null : Clients[native->client];
                var payload = new ReadOnlySpan<byte>(native->data, (int)native->data_size);
                events[i] = new NetEvent(native, server, client, Keep(payload));
            }
            return events.AsSpan(0, count);
        }

        private Memory<byte> Keep(ReadOnlySpan<byte> payload)
        {
            if (payload.Length > payloads.Length - payloadsUsed)
            {
                // This batch's earlier events go on pointing into the old buffer, so nothing needs to move.
                payloads = new byte[Math.Max(payload.Length, 2 * payloads.Length)];
                payloadsUsed = 0;
            }
            Memory<byte> kept = payloads.AsMemory(payloadsUsed, payload.Length);
            payload.CopyTo(kept.Span);
            payloadsUsed += payload.Length;
            return kept;
        }
    }
}

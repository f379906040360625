using System;

namespace Tickwire
{
    /// <summary>
    /// Packs values into bits, or unpacks them, by the same calls, so the two directions cannot drift apart. The bits
    /// are those of Rust's and C's. Reading past the end throws with <see cref="Status.Malformed"/>, and writing what
    /// does not fit with <see cref="Status.InvalidValue"/>. One that is used again stops allocating.
    /// </summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1711", Justification = "Its name in Rust and C.")]
    public sealed partial class BitStream
    {
        private byte[] buffer = Array.Empty<byte>();
        private int readableBytes;

        private BitStream(bool isReading) => IsReading = isReading;

        /// <summary>Whether it reads.</summary>
        public bool IsReading { get; }

        /// <summary>The number of bits that have been written or read.</summary>
        public long Position { get; private set; }

        /// <summary>What has been written, with the last byte padded by zeros, or all that there is to read.</summary>
        public ReadOnlySpan<byte> Bytes => buffer.AsSpan(0, IsReading ? readableBytes : (int)((Position + 7) / 8));

        private long Remaining => (8L * readableBytes) - Position;

        /// <summary>Makes an empty stream that writes.</summary>
        public static BitStream Writer() => new BitStream(isReading: false);

        /// <summary>Makes a stream that reads a copy of these bytes.</summary>
        public static BitStream Reader(ReadOnlySpan<byte> bytes = default)
        {
            var stream = new BitStream(isReading: true);
            stream.Load(bytes);
            return stream;
        }

        /// <summary>Starts a stream that reads on a copy of other bytes, in the memory that it has.</summary>
        public void Load(ReadOnlySpan<byte> bytes)
        {
            RequireReading("load bytes");
            Reserve(ref buffer, bytes.Length);
            bytes.CopyTo(buffer);
            (readableBytes, Position) = (bytes.Length, 0);
        }

        /// <summary>Goes back to the start. A writer forgets what it holds, and keeps its memory.</summary>
        public void Rewind() => Position = 0;

        /// <summary>Passes over bits of a stream that reads.</summary>
        public void Skip(long bits)
        {
            RequireReading("skip");
            Position += bits >= 0 && bits <= Remaining ? bits : throw Malformed();
        }

        /// <summary>A number that fits so many bits, from 0 to 64.</summary>
        public void SerializeBits(ref ulong value, int bits)
        {
            if (bits is < 0 or > 64)
            {
                throw InvalidValue($"a number cannot have {bits} bits; give from 0 to 64");
            }
            if (!IsReading && Width(value) > bits)
            {
                throw InvalidValue($"{value} does not fit {bits} bits; give it more");
            }
            value = Transfer(value, bits);
        }

        /// <summary>A number with no known range, in fewer bits the smaller it is.</summary>
        public void SerializeCount(ref ulong value) => value = TransferCount(value);

        private static TickwireException Malformed() =>
            new TickwireException(Status.Malformed, "the data ends early, or was not written by the same calls");

        private static TickwireException InvalidValue(FormattableString message) =>
            new TickwireException(Status.InvalidValue, FormattableString.Invariant(message));

        private static int Width(ulong value)
        {
            int width = 0;
            for (; value != 0; value >>= 1)
            {
                width++;
            }
            return width;
        }

        private static void Reserve(ref byte[] bytes, int size)
        {
            if (size > bytes.Length)
            {
                Array.Resize(ref bytes, Math.Max(size, 2 * bytes.Length));
            }
        }

        private void RequireReading(string action)
        {
            if (!IsReading)
            {
                throw new TickwireException(Status.InvalidOperation, $"only a stream that reads can {action}");
            }
        }

        /// <summary>Writes the lowest bits of a value, or reads as many. Either way it gives those bits.</summary>
        private ulong Transfer(ulong value, int bits)
        {
            if (!IsReading)
            {
                Reserve(ref buffer, checked((int)((Position + bits + 7) / 8)));
            }
            else if (bits > Remaining)
            {
                throw Malformed();
            }
            ulong result = 0;
            for (int done = 0; done < bits;)
            {
                int offset = (int)(Position & 7), count = Math.Min(8 - offset, bits - done), mask = (1 << count) - 1;
                ref byte cell = ref buffer[Position >> 3];
                if (!IsReading)
                {
                    cell = (byte)((cell & ((1 << offset) - 1)) | (((int)(value >> done) & mask) << offset));
                }
                result |= (ulong)((cell >> offset) & mask) << done;
                done += count;
                Position += count;
            }
            return result;
        }

        /// <summary>
        /// The number's width as an exponential Golomb code of order 1, then its bits below the highest.
        /// </summary>
        private ulong TransferCount(ulong value)
        {
            ulong code = (ulong)Width(value) + 2;
            int codeBits = 1, lastBit = Width(code) - 1;
            while (Transfer(codeBits == lastBit ? 1u : 0u, 1) == 0)
            {
                codeBits += codeBits < 6 ? 1 : throw Malformed();
            }
            int width = (1 << codeBits) + (int)Transfer(code, codeBits) - 2;
            return width switch
            {
                0 => 0,
                <= 64 => (1ul << (width - 1)) | Transfer(value, width - 1),
                _ => throw Malformed(),
            };
        }
    }
}

using System;
using System.Globalization;
using System.IO;
using System.Runtime.InteropServices;

namespace Tickwire.Crowd
{
    /// <summary>
    /// The crowd benchmark's server in C#, which <c>tickwire-benches</c> starts. It first writes its port. An order is
    /// then a byte, a 32-bit length and that many bytes of poses. Each number of an answer has 64 bits.
    /// </summary>
    internal static class Program
    {
        private const int Populate = 0;
        private const int ThreadCpuClock = 3;

        private static int Main(string[] args)
        {
            if (args.Length != 4
                || !int.TryParse(args[0], out int clients)
                || !int.TryParse(args[1], out int tickRate)
                || !float.TryParse(args[2], CultureInfo.InvariantCulture, out float viewRadius))
            {
                Console.Error.WriteLine("usage: Tickwire.Crowd CLIENTS TICK_RATE VIEW_RADIUS SCHEMA");
                Console.Error.WriteLine("Run it through `tickwire-benches crowd --with csharp`.");
                return 2;
            }

            using var schema = Schema.FromToml(args[3]);
            using var loop = new Loop();
            var config = new ServerConfig { Schema = schema, MaxPeers = clients, TickRate = tickRate };
            config.Timeout = TimeSpan.FromSeconds(30);
            using Server server = loop.Listen("127.0.0.1:0", config);
            using var orders = new BinaryReader(Console.OpenStandardInput());
            using var answers = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput()));
            answers.Write((long)server.Port);
            answers.Flush();
            Follow(new Game(loop, server, schema, viewRadius), orders, answers);
            return 0;
        }

        private static void Follow(Game game, BinaryReader orders, BinaryWriter answers)
        {
            byte[] buffer = Array.Empty<byte>();
            for (int order; (order = orders.BaseStream.ReadByte()) >= 0; answers.Flush())
            {
                int length = orders.ReadInt32();
                buffer = buffer.Length < length ? new byte[length] : buffer;
                orders.BaseStream.ReadExactly(buffer, 0, length);
                ReadOnlySpan<NetPose> poses = MemoryMarshal.Cast<byte, NetPose>(buffer.AsSpan(0, length));
                if (order == Populate)
                {
                    WriteList<NetEntityId>(answers, game.Populate(poses));
                    WriteList<PeerId>(answers, game.Peers);
                    answers.Write((ulong)game.Server.Tick);
                    continue;
                }

                long start = ThreadNanoseconds();
                ReadOnlySpan<byte> messages = game.Tick(poses);
                answers.Write(ThreadNanoseconds() - start);
                answers.Write((long)game.Peers.Length);
                answers.Write(game.Server.GetStats().BytesSent);
                WriteList(answers, messages);
            }
        }

        private static void WriteList<T>(BinaryWriter answers, ReadOnlySpan<T> items)
            where T : struct
        {
            answers.Write((long)items.Length);
            answers.Write(MemoryMarshal.AsBytes(items));
        }

        private static long ThreadNanoseconds() => GetClock(ThreadCpuClock, out Timespec time) == 0
            ? (time.Seconds * 1_000_000_000L) + time.Nanoseconds
            : throw new IOException("The thread's CPU clock cannot be read.");

        [DllImport("libc", EntryPoint = "clock_gettime")]
        private static extern int GetClock(int clock, out Timespec time);

        [StructLayout(LayoutKind.Sequential)]
        private struct Timespec
        {
            public nint Seconds;
            public nint Nanoseconds;
        }
    }
}

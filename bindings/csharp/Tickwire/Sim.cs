using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    /// <summary>
    /// A virtual network and clock, on which a game's tests run without sockets or waiting. The same seed and the same
    /// calls give the same run. Its loops outlive it.
    /// </summary>
    public sealed unsafe class Sim : NativeObject
    {
        /// <summary>Creates a perfect network.</summary>
        public Sim(ulong seed)
            : base(Create(seed))
        {
        }

        /// <summary>The time on the clock.</summary>
        public TimeSpan Now
        {
            get
            {
                ulong value;
                tw_sim_get_time(Handle, &value).Check();
                return Micros.ToTimeSpan(value);
            }
        }

        /// <summary>
        /// Creates a loop on a virtual host of its own. Its poll moves the clock on instead of waiting.
        /// </summary>
        public Loop CreateLoop()
        {
            ulong loop;
            tw_sim_create_loop(Handle, &loop).Check();
            return new Loop(loop);
        }

        /// <summary>Sets how the network treats packets from now on.</summary>
        public void SetConditions(Conditions conditions)
        {
            TwConditions native = (conditions ?? throw new ArgumentNullException(nameof(conditions))).Native;
            tw_sim_set_conditions(Handle, &native).Check();
        }

        /// <summary>Moves the clock on.</summary>
        public void Advance(TimeSpan duration) => tw_sim_advance(Handle, Micros.From(duration)).Check();

        private protected override Status Destroy(ulong handle) => tw_sim_destroy(handle);

        private static ulong Create(ulong seed)
        {
            Library.Load();
            ulong handle;
            tw_sim_create(seed, &handle).Check();
            return handle;
        }
    }
}

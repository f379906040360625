using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The settings of a <see cref="Loop"/>.</summary>
    public sealed unsafe class LoopConfig
    {
        private TwLoopConfig native;

        /// <summary>Starts from the defaults.</summary>
        public LoopConfig()
        {
            Library.Load();
            TwLoopConfig defaults;
            NativeMethods.tw_loop_config_default(&defaults, (uint)sizeof(TwLoopConfig)).Check();
            native = defaults;
        }

        /// <summary>Whether to batch socket calls where the system can. False takes the portable path.</summary>
        public bool Batching { get => native.batching != 0; set => native.batching = value ? 1u : 0u; }

        internal TwLoopConfig Native => native;
    }
}

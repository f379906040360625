using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The words for a <see cref="Reason"/>.</summary>
    public static unsafe class Reasons
    {
        /// <summary>Gives the name that Rust and C use too, such as <c>server_full</c>.</summary>
        public static string GetName(this Reason reason)
        {
            Library.Load();
            byte* name;
            NativeMethods.tw_reason_get_name((uint)reason, &name).Check();
            return Utf8.Decode(name);
        }

        /// <summary>Gives a sentence that explains the reason.</summary>
        public static string GetDescription(this Reason reason)
        {
            Library.Load();
            byte* description;
            NativeMethods.tw_reason_get_description((uint)reason, &description).Check();
            return Utf8.Decode(description);
        }
    }
}

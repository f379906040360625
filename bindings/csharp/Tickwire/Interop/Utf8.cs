using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickwire.Interop
{
    /// <summary>Converts text to and from the native library's zero-terminated UTF-8.</summary>
    internal static unsafe class Utf8
    {
        /// <summary>Throws where the usual one would put U+FFFD in silence.</summary>
        public static readonly UTF8Encoding Strict = new UTF8Encoding(false, throwOnInvalidBytes: true);

        public static int CountBytes(string text)
        {
            try
            {
                return Strict.GetByteCount(text);
            }
            catch (EncoderFallbackException error)
            {
                string message = $"the text has half of a surrogate pair at {error.Index}; cut it between characters";
                throw new TickwireException(Status.InvalidValue, message);
            }
        }

        public static byte[] Encode(string text, string name)
        {
            if (text is null)
            {
                throw new ArgumentNullException(name);
            }
            if (text.Contains('\0', StringComparison.Ordinal))
            {
                throw new ArgumentException("A zero character would cut the text short; remove it.", name);
            }
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        public static string Decode(byte* text) => *text == 0 ? "" : Marshal.PtrToStringUTF8((IntPtr)text);

        public static string Decode(TwAddress address) => Decode(address.text);
    }
}

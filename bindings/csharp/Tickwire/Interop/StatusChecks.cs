namespace Tickwire.Interop
{
    /// <summary>Turns the native library's codes into exceptions.</summary>
    internal static unsafe class StatusChecks
    {
        public static void Check(this Status status)
        {
            if (status != Status.Ok)
            {
                throw Failure(status);
            }
        }

        /// <summary>Returns false for the one failure that the caller expects, and throws for any other.</summary>
        public static bool CheckUnless(this Status status, Status expected)
        {
            if (status == expected)
            {
                return false;
            }
            status.Check();
            return true;
        }

        private static TickwireException Failure(Status status)
        {
            byte* message;
            bool hasMessage = NativeMethods.tw_error_get_message(&message) == Status.Ok;
            return new TickwireException(status, hasMessage ? Utf8.Decode(message) : status.ToString());
        }
    }
}

namespace Tickwire
{
    /// <summary>One line of the <see cref="Log"/>.</summary>
    public readonly struct LogLine
    {
        internal LogLine(LogLevel level, string text)
        {
            Level = level;
            Text = text;
        }

        /// <summary>How much it matters.</summary>
        public LogLevel Level { get; }

        /// <summary>The line, with control characters escaped and no newline.</summary>
        public string Text { get; }
    }
}

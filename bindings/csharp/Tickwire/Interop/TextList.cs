using System.Collections.Generic;
using System.Linq;

namespace Tickwire.Interop
{
    /// <summary>Several texts in one buffer, so that one pin holds them all.</summary>
    internal sealed unsafe class TextList
    {
        private readonly byte[][] texts;

        public TextList(IEnumerable<string> items, string name)
        {
            texts = items.Select(item => Utf8.Encode(item, name)).ToArray();
            Bytes = texts.SelectMany(text => text).ToArray();
        }

        public byte[] Bytes { get; }

        /// <summary>Gives where each text starts, while <see cref="Bytes"/> is pinned there.</summary>
        public byte*[] Locate(byte* pinned)
        {
            var starts = new byte*[texts.Length];
            for (int i = 0; i < texts.Length; pinned += texts[i++].Length)
            {
                starts[i] = pinned;
            }
            return starts;
        }
    }
}

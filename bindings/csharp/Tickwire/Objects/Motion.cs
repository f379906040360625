using System;
using System.Runtime.InteropServices;

namespace Tickwire
{
    /// <summary>What a session remembers of one object's movement.</summary>
    internal sealed class Motion
    {
        /// <summary>What the library was last given, so that an object at rest costs no native call.</summary>
        public NetPose? Sent { get; set; }

        /// <summary>The session's count of captures when one of its poses was last refused.</summary>
        public long RefusedAt { get; set; } = -1;

        public ChildPose[] SentChildren { get; set; } = Array.Empty<ChildPose>();

        /// <summary>
        /// Of a predicted object: its true pose before the last step and after it, and the one that is drawn.
        /// </summary>
        public NetPose Previous { get; set; }

        public NetPose Latest { get; set; }

        public NetPose? Shown { get; set; }

        public bool HasTeleported { get; set; }

        /// <summary>On the server, the ticks since a predicted object's last step.</summary>
        public long IdleTicks { get; set; }

        public static bool AreSame<T>(T left, T right)
            where T : unmanaged => MemoryMarshal.AsBytes(MemoryMarshal.CreateReadOnlySpan(ref left, 1))
                .SequenceEqual(MemoryMarshal.AsBytes(MemoryMarshal.CreateReadOnlySpan(ref right, 1)));

        /// <summary>Notes that the library has this pose, with nothing to blend from.</summary>
        public void Restart(in NetPose pose) => (Sent, Previous, Latest, Shown) = (pose, pose, pose, null);
    }
}

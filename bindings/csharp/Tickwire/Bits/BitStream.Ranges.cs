using System.Numerics;

namespace Tickwire
{
    // Numbers and rotations in as few bits as their range and precision need.
    public sealed partial class BitStream
    {
        /// <summary>A number from min to max, both included, in as few bits as that needs.</summary>
        public void SerializeRange(ref long value, long min, long max)
        {
            if (min > max || (!IsReading && (value < min || value > max)))
            {
                throw InvalidValue($"{value} is outside {min}..{max}; clamp it, or widen the range");
            }
            ulong span = (ulong)(max - min), offset = Transfer((ulong)(value - min), Width(span));
            value = offset <= span ? min + (long)offset : throw Malformed();
        }

        /// <inheritdoc cref="SerializeRange(ref long, long, long)"/>
        public void SerializeRange(ref int value, int min, int max)
        {
            long wide = value;
            SerializeRange(ref wide, min, max);
            value = (int)wide;
        }

        /// <summary>A float, rounded to the nearest step. A writer's own value stays as it is.</summary>
        public void SerializeQuantised(ref float value, Steps steps)
        {
            steps.Validate();
            if (!IsReading && !(value >= steps.Min && value <= steps.Max))
            {
                throw InvalidValue($"{value} is outside {steps.Min}..{steps.Max}; clamp it, or widen the range");
            }
            long count = IsReading ? 0 : steps.ToCount(value);
            SerializeRange(ref count, steps.ToCount(steps.Min), steps.ToCount(steps.Max));
            value = IsReading ? steps.ToValue(count) : value;
        }

        /// <summary>A vector, with each part rounded to the nearest step.</summary>
        public void SerializeQuantised(ref Vector3 value, Steps steps)
        {
            SerializeQuantised(ref value.X, steps);
            SerializeQuantised(ref value.Y, steps);
            SerializeQuantised(ref value.Z, steps);
        }

        /// <summary>A rotation, kept to within so many degrees, from 0.005 to 45.</summary>
        public void SerializeRotation(ref Quaternion value, float degrees)
        {
            int steps = Orientation.StepsFor(degrees);
            Orientation code = IsReading
                ? default
                : Orientation.Of(value, steps) ?? throw InvalidValue($"{value} is no rotation; use the identity");
            SerializeRange(ref code.Face, 0, 3);
            SerializeRange(ref code.X, -steps, steps);
            SerializeRange(ref code.Y, -steps, steps);
            SerializeRange(ref code.Z, -steps, steps);
            if (IsReading)
            {
                // On the edge between two faces a rotation has two codes. Both give the same bits after this.
                value = (Orientation.Of(code.ToQuaternion(steps), steps) ?? throw Malformed()).ToQuaternion(steps);
            }
        }
    }
}

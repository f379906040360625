using System;

namespace Tickwire
{
    /// <summary>The values that a quantised float can take: the multiples of a precision between two ends.</summary>
    public readonly struct Steps
    {
        /// <summary>Makes steps from their parts.</summary>
        public Steps(float min, float max, float precision) => (Min, Max, Precision) = (min, max, precision);

        /// <summary>The lowest value.</summary>
        public float Min { get; }

        /// <summary>The highest value.</summary>
        public float Max { get; }

        /// <summary>The distance between two values.</summary>
        public float Precision { get; }

        /// <summary>Gives the steps as a type's text has them: <c>0..120, 0.5</c>.</summary>
        public override string ToString() => FormattableString.Invariant($"{Min:R}..{Max:R}, {Precision:R}");

        internal void Validate()
        {
            float furthest = MathF.Max(MathF.Abs(Min), MathF.Abs(Max));
            if (!(Precision is >= 1e-9f and <= 1e9f && Min <= Max && furthest / Precision <= 4e9f))
            {
                string advice =
                    "give a precision from 1e-9 to 1e9, the lower end first, and both within 4e9 steps of 0";
                throw new TickwireException(Status.InvalidConfig, $"({this}) are no steps; {advice}");
            }
        }

        internal long ToCount(float value) =>
            (long)Math.Round((double)value / Precision, MidpointRounding.AwayFromZero);

        internal float ToValue(long count) => Math.Clamp((float)(count * (double)Precision), Min, Max);
    }
}

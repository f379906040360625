using System;
using System.Numerics;

namespace Tickwire.Tests
{
    /// <summary>Predicted behaviours.</summary>
    internal static partial class StepTests
    {
        public static void AnOwnerMovesAtOnceAndIsNotCorrectedWhileTheServerAgrees()
        {
            using var room = new Room(SetUp, loss: 0);
            NetworkSession owner = room.Join(), other = room.Join();
            Runner runner = room.Spawn<Runner>("runner", owner: owner), own = Room.On(owner, runner);
            room.Run(2);
            long corrections = owner.Client!.GetStats().Corrections;
            own.Controls = new Stick { Push = 0.52f };
            room.Until(() => own.Strides > 0);
            Assert.Equal(0, runner.Strides);
            room.Run(2);
            own.Controls = default;
            room.Run(1.5);
            Assert.Equal((corrections, own.Strides.Value), (owner.Client.GetStats().Corrections, runner.Strides.Value));
            NetPose end = Room.At(own.Strides * 0.1f);
            room.Sessions.ForEach(each => Assert.Near(end, Room.On(each, runner).Identity.Pose));
            Assert.Equal(own.Strides.Value, Room.On(other, runner).Strides);
            Assert.Throws<InvalidOperationException>(() => own.Strides.Value = 0);
        }

        public static void ABotWithNoBehavioursWritesAnInputAsTheManualSays()
        {
            var kind = new Kind("driver") { Pose = { Authority = Authority.Predicted } };
            using var room = new Room(
                it => it.PlayerPrefab = new Prefab(kind, () => new NetworkIdentity(new Driver())), isHost: false);
            (bool horn, int gear, int laps, float x, float y, float fuel) = (true, -1, 200, 0.37f, -1f, 1.234f);
            var input = BitStream.Writer();
            input.Serialize(ref horn);
            input.SerializeRange(ref gear, -1, 5);
            input.SerializeRange(ref laps, byte.MinValue, byte.MaxValue);
            input.SerializeQuantised(ref x, new Steps(-1, 1, 0.01f));
            input.SerializeQuantised(ref y, new Steps(-1, 1, 0.01f));
            input.Serialize(ref fuel);

            using Loop loop = room.Sim.CreateLoop();
            Client bot = loop.Connect(room.Host.Server!.Address);
            Pedals? Taken() => room.Host.GetPlayer(bot.Peer)?.GetBehaviour<Driver>()!.Taken;
            room.Until(() =>
            {
                foreach (ref readonly NetEvent next in loop.Poll(TimeSpan.Zero))
                {
                    if (next.Type == NetEventType.MapEntered)
                    {
                        bot.Ready(next.Map);
                    }
                }
                while (bot.Player != NetEntityId.None && bot.NextInputTick(loop.Now) is Tick tick)
                {
                    bot.RecordInput(bot.Player, tick, input.Bytes);
                }
                loop.Flush();
                return Taken() != null;
            });
            Pedals taken = Taken()!.Value;
            Assert.Equal((horn, gear, laps, fuel), (taken.Horn, taken.Gear, (int)taken.Laps, taken.Fuel));
            Assert.That(Vector2.Distance(taken.Way, new Vector2(0.37f, -1)) < 0.001f, $"its way, not {taken.Way}");
        }

        public static void AWallThatOnlyTheServerHasCorrectsTheOwnerAndEffectsFireOnce()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession owner = room.Join();
            Runner runner = room.Spawn<Runner>("runner", owner: owner), own = Room.On(owner, runner);
            room.Run(2);
            (runner.Wall, own.Controls, own.Replays) = (2, new Stick { Push = 1 }, 0);
            room.Run(2);
            own.Controls = default;
            room.Run(1.5);
            Assert.That(own.Replays > 50 && own.Effects is >= 58 and <= 63, $"one effect a tick, not {own.Effects}");
            Assert.Near(Room.At(2), own.Identity.Pose);
            Assert.Equal((10, 10), (runner.Strides.Value, own.Strides.Value));

            runner.Identity.Teleport(Room.At(-20));
            room.Run(1);
            Assert.Near(Room.At(-20), own.Identity.Pose);
        }

        public static void AHostStepsItsOwnPlayerOnceATickAndDrawsItEvenly()
        {
            using var room = new Room(SetUp);
            Runner runner = room.Spawn<Runner>("runner", owner: room.Host);
            runner.Controls = new Stick { Push = 1 };
            room.Run(1);
            Assert.That(runner.Effects is >= 29 and <= 31 && runner.Replays == 0, "thirty steps");
            for (int frame = 0; frame < 20; frame++)
            {
                float before = runner.Identity.Pose.Position.X;
                room.Run(0.01);
                Assert.That(Math.Abs(runner.Identity.Pose.Position.X - before - 0.06f) < 0.01f, "an even pace");
            }
        }

        public static void AServerReadsTheVelocityOfAStepAndNoneOnceItsOwnerIsSilent()
        {
            using var room = new Room(SetUp, isHost: false, loss: 0);
            NetworkSession owner = room.Join(), other = room.Join();
            Runner runner = room.Spawn<Runner>("runner", owner: owner), seen = Room.On(other, runner);
            bool HaveSpeed(float speed) =>
                Array.TrueForAll(new[] { runner, seen }, it => Math.Abs(it.Identity.Pose.Velocity.X - speed) < 0.3f);
            Room.On(owner, runner).Controls = new Stick { Push = 1 };
            room.Run(2);
            Assert.That(HaveSpeed(6), "both to see it run");
            room.Sessions.Remove(owner);
            room.Run(1.5);
            room.Sessions.Add(owner);
            Assert.That(HaveSpeed(0), "both to see it stand");
        }

        public static void ControlsDoNotOutlastTheirOwnerOrTheirObject()
        {
            using var room = new Room(SetUp);
            NetworkSession owner = room.Join();
            Runner runner = room.Spawn<Runner>("runner", owner: owner), own = Room.On(owner, runner);
            own.Controls = new Stick { Push = 1 };
            runner.Identity.SetOwner(room.Host.LocalPeer);
            runner.Controls = new Stick { Push = 1 };
            room.Run(1);
            Assert.Equal((0f, 1f), (own.Controls.Push, runner.Controls.Push));
            room.Host.Despawn(runner.Identity);
            Assert.Equal(0f, runner.Controls.Push);
        }

        public static void AnOwnerNeverShowsItsPlaceOnAParentAsOneInTheMap()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession owner = room.Join();
            Runner car = room.Spawn<Runner>("runner", x: 20), rider = room.Spawn<Runner>("runner", x: 30, owner);
            NetworkIdentity own = Room.On(owner, rider).Identity;
            for (int round = 0; round < 10; round++)
            {
                rider.Identity.SetParent(car.Identity, Room.At(0));
                room.Run(1 + (round * 0.01));
                rider.Identity.SetParent(null);
                rider.Identity.Teleport(Room.At(30));
                for (int frame = 0; frame < 80; frame++)
                {
                    room.Run(0.01);
                    Assert.That(own.MapPose.Position.X is > 19.9f and < 30.1f, $"no visit to {own.MapPose.Position}");
                }
                Assert.Near(Room.At(30), own.MapPose);
            }
        }

        public static void BoardingInAStepOrLeavingTheGameIsNoMovement()
        {
            using var room = new Room(SetUp, isHost: false, loss: 0);
            NetworkSession owner = room.Join();
            Runner car = room.Spawn<Runner>("runner", x: 20), rider = room.Spawn<Runner>("runner", x: 20, owner);
            room.Host.SetPlayer(owner.LocalPeer, rider.Identity);
            rider.ToBoard = car.Identity;
            room.Until(() => rider.Identity.Parent is object);
            Assert.Equal(Vector3.Zero, rider.Identity.Pose.Velocity);

            Room.On(owner, rider).Controls = new Stick { Push = 1 };
            room.Until(() => rider.Identity.Pose.Velocity.X > 5);
            rider.Identity.SetOwner(PeerId.None);
            Assert.That(rider.Identity.Pose.Velocity.X > 5, "what the game takes away to keep its speed");
            room.Host.SetPlayer(owner.LocalPeer, rider.Identity);
            room.Run(1);
            Room.On(owner, rider).Controls = new Stick { Push = 1 };
            room.Run(1);
            Assert.That(rider.Identity.Pose.Velocity.X > 5, "it to run again");
            owner.Stop();
            room.Until(() => rider.Owner == PeerId.None);
            Assert.Equal(Vector3.Zero, rider.Identity.Pose.Velocity);
        }

        public static void APredictedBehaviourNeedsItsAuthority()
        {
            using var session = new NetworkSession();
            session.Register(new Prefab("runner", () => new NetworkIdentity(new Runner())));
            Assert.Contains(
                "Give it both", Assert.Throws<InvalidOperationException>(() => session.StartServer(null)).Message);
        }

        private static void SetUp(NetworkSession session) => session.Register(new Prefab(
            new Kind("runner") { OnLeave = OnLeave.Keep, Pose = { Authority = Authority.Predicted } }, () =>
                new NetworkIdentity(new Runner())));

        private struct Stick
        {
            [Bounded(-1, 1, 0.25)]
            public float Push;
        }

        private struct Pedals
        {
            public bool Horn;

            [Bounded(-1, 5)]
            public int Gear;

            public byte Laps;

            [Bounded(-1, 1)]
            public Vector2 Way;

            public float Fuel;
        }

        private sealed partial class Driver : PredictedBehaviour<Pedals>
        {
            public Pedals? Taken { get; private set; }

            protected override void Step(Pedals input, float seconds) => Taken = input;
        }

        private sealed partial class Runner : PredictedBehaviour<Stick>
        {
            [Sync(Predicted = true)]
            public readonly SyncVar<int> Strides = new SyncVar<int>();

            public float Wall = float.MaxValue;
            public int Effects, Replays;
            public NetworkIdentity? ToBoard;

            protected override void Step(Stick input, float seconds)
            {
                if (ToBoard is object && Identity.Parent is null)
                {
                    Identity.SetParent(ToBoard);
                }
                Vector3 next = Identity.Pose.Position + (Vector3.UnitX * (input.Push * 6 * seconds));
                if (input.Push != 0 && next.X < Wall + 0.01f)
                {
                    Identity.Pose = NetPose.At(next);
                    Strides.Value++;
                }
                Replays += IsReplay ? 1 : 0;
                Effects += IsReplay || input.Push == 0 ? 0 : 1;
            }
        }
    }
}

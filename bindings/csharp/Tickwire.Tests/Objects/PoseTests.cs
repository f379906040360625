using System.Linq;
using System.Numerics;

namespace Tickwire.Tests
{
    /// <summary>Poses that are refused, shown in a game's own way, or shot at.</summary>
    internal static class PoseTests
    {
        public static void EachObjectWhosePoseIsRefusedIsReportedOnce()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession client = room.Join();
            NetworkIdentity[] all = Enumerable.Range(0, 3).Select(_ => room.Spawn<Drone>("drone").Identity).ToArray();
            (all[0].Pose, all[1].Pose, all[2].Pose) = (Room.At(float.NaN), Room.At(4), Room.At(float.NaN));
            room.Run(1);
            Assert.Equal(2, room.Failures.Count);
            room.Failures.Clear();
            (all[0].Pose, all[2].Pose) = (Room.At(4), Room.At(4));
            room.Run(1);
            Assert.That(client.Objects.Count(it => it.Pose.Position.X > 3.9) == 3, "all three to have moved");
        }

        public static void ABehaviourShowsACustomModesPoseItself()
        {
            using var room = new Room(SetUp);
            NetworkSession client = room.Join();
            Drone drone = room.Spawn<Drone>("orbiter", x: 2), plain = room.Spawn<Drone>("drone", x: 2);
            Assert.Near(NetPose.At(new Vector3(2, 1, 0)), Room.On(client, drone).Identity.Pose);
            Assert.Near(Room.At(2), Room.On(client, plain).Identity.Pose);
            Assert.Near(Room.At(2), drone.Identity.Pose);
        }

        public static void AHostHitsWhatItShowsWhoeverMovesIt()
        {
            using var room = new Room(SetUp, loss: 0);
            (NetworkSession host, NetworkSession guest) = (room.Host, room.Join());
            Drone own = room.Spawn<Drone>("drone"), guests = room.Spawn<Drone>("drone", owner: guest);
            Drone screen = room.Spawn<Drone>("drone");
            foreach (Drone each in new[] { own, guests, screen })
            {
                host.Server!.SetHitboxes(each.Id, Hitbox.Sphere("body", 0.3f));
            }
            (own.Lane, Room.On(guest, guests).Lane) = (5, -5);
            room.Run(2);
            foreach (Drone target in new[] { own, guests })
            {
                Vector3 shown = target.Identity.Pose.Position;
                var ray = new NetRay(shown + (10 * Vector3.UnitY), -Vector3.UnitY, 20);
                Assert.Equal(target.Id, host.CastRay(host.Map, null, ray)?.Entity);
                Assert.Equal(target.Id, host.OverlapSphere(host.Map, null, new Sphere(shown, 0.01f))[0].Entity);
                Assert.Equal(1, host.OverlapSphere(host.Map, null, new Sphere(shown, 3)).Length);
                Assert.Equal(target == own, host.Server!.CastRay(host.Map, null, ray).HasValue);
            }

            // The guest's drone is not yet shown where the library has it, so it shields nothing there.
            Vector3 ahead = host.Server!.GetPose(guests.Id).Position;
            screen.Identity.Teleport(NetPose.At(ahead - (2 * Vector3.UnitY)));
            Hit hit = host.CastRay(host.Map, null, new NetRay(ahead + Vector3.UnitY, -Vector3.UnitY, 9))!.Value;
            Assert.That(hit.Entity == screen.Id && hit.Distance is > 2.6f and < 2.8f, $"a hit behind: {hit.Distance}");
        }

        public static void AHostHitsARiderWhereItShowsTheGuestsVehicle()
        {
            using var room = new Room(SetUp, loss: 0);
            (NetworkSession host, NetworkSession guest) = (room.Host, room.Join());
            Drone rider = room.Spawn<Drone>("drone"), vehicle = room.Spawn<Drone>("drone", owner: guest);
            rider.Identity.SetParent(vehicle.Identity, NetPose.At(Vector3.UnitY));
            host.Server!.SetHitboxes(rider.Id, Hitbox.Sphere("body", 0.3f));
            Room.On(guest, vehicle).Lane = 5;
            room.Run(2);
            Vector3 shown = rider.Identity.MapPose.Position;
            var ray = new NetRay(shown + (10 * Vector3.UnitY), -Vector3.UnitY, 20);
            Assert.Equal((rider.Id, null), (host.CastRay(host.Map, null, ray)?.Entity, Present(host, ray)));

            static NetEntityId? Present(NetworkSession host, NetRay ray) =>
                host.Server!.CastRay(host.Map, null, ray)?.Entity;
        }

        private static void SetUp(NetworkSession session)
        {
            session.Register(new Prefab("drone", () => new NetworkIdentity(new Drone())));
            var orbiter = new Kind("orbiter") { Pose = { Smoothing = { Mode = SmoothingMode.Custom } } };
            session.Register(new Prefab(orbiter, () => new NetworkIdentity(new Drone())));
        }

        private sealed class Drone : NetworkBehaviour
        {
            private const float Speed = 12;

            /// <summary>The z at which it flies along x, once that is set.</summary>
            public float? Lane { get; set; }

            protected override void OnTick()
            {
                if (Lane is float z)
                {
                    float x = Identity.Pose.Position.X + (Speed * Network.TickSeconds);
                    Identity.Pose = new NetPose(new Vector3(x, 0, z), Quaternion.Identity, Speed * Vector3.UnitX);
                }
            }

            protected override void OnSmooth(in Sample sample) =>
                Identity.Pose = NetPose.At(sample.Pair!.Value.To.Position + Vector3.UnitY);
        }
    }
}

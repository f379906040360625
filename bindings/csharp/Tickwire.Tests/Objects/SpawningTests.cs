using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tickwire.Tests
{
    /// <summary>Objects coming, going, moving and changing hands.</summary>
    internal static partial class SpawningTests
    {
        public static void AnObjectThatIsSetUpIsSpawnedWithItsVelocityAndItsFields()
        {
            using var room = new Room(SetUp);
            NetworkSession client = room.Join();
            NetworkIdentity made = room.Host.Create(room.Host.FindPrefab("crate")!);
            made.Pose = new NetPose(Vector3.One, Quaternion.Identity, 3 * Vector3.UnitX);
            Crate crate = made.GetBehaviour<Crate>()!;
            crate.Weight.Value = 12;
            NetPose first = default;
            client.Spawned += it => first = it.Pose;
            Assert.That(ReferenceEquals(made, room.Host.Spawn(made)), "the same object back");
            Assert.Throws<InvalidOperationException>(() => room.Host.Spawn(made));
            room.Run(1);
            Assert.Near(made.Pose, first);
            Crate seen = Room.On(client, crate);
            Assert.Equal(("spawn with 12", "spawn with 12"), (crate.Take(), seen.Take()));
            Assert.That(crate.IsServer && crate.IsClient && crate.HasAuthority && !seen.IsServer
                && !seen.HasAuthority, "roles");
            Assert.That(crate.Ticks is >= 29 and <= 31 && seen.Ticks is >= 20 and <= 30, "a tick callback on both");
        }

        public static void WhatIsHiddenFromAHostsPlayerStaysAndGoesOn()
        {
            using var room = new Room(SetUp);
            Crate crate = room.Spawn<Crate>("crate");
            foreach (float x in new[] { 500f, 0f })
            {
                int ticks = crate.Ticks;
                crate.Identity.Pose = Room.At(x);
                room.Run();
                Assert.That(crate.Identity.IsVisible == (x == 0) && crate.Ticks > ticks, "it to tick, seen or not");
                Assert.Equal(x, crate.Identity.Pose.Position.X);
            }
            room.Host.Despawn(crate.Identity);
            room.Run();
            Assert.Equal(("spawn with 1; hidden; shown; despawn", 0), (crate.Take(), room.Host.Objects.Count));
        }

        public static void AnOwnerMovesAnObjectAndTheNextGoesOnWithItsVelocity()
        {
            using var room = new Room(SetUp);
            NetworkSession first = room.Join(), second = room.Join();
            Crate crate = room.Spawn<Crate>("crate"), own = Room.On(first, crate), next = Room.On(second, crate);
            own.Identity.RequestOwnership();
            room.Run();
            own.Identity.Pose = Room.At(4);
            room.Run(1.5);
            Assert.Near(Room.At(4), crate.Identity.Pose);
            Assert.Near(Room.At(4), next.Identity.Pose);

            var thrown =
                new NetPose(new Vector3(5, 0, 0), Quaternion.Identity, 6 * Vector3.UnitZ, Vector3.UnitY, Vector3.One);
            own.Identity.Pose = thrown;
            own.Identity.SetOwner(second.LocalPeer);
            room.Until(() => next.HasAuthority);
            Assert.Near(thrown, next.Identity.Pose);
            room.Run();
            crate.Identity.Teleport(Room.At(-9));
            room.Run();
            Assert.Near(Room.At(-9), next.Identity.Pose);
            second.Close();
            room.Until(() => !second.IsRunning);
            room.Run();
            Assert.Equal("spawn with 1; owner; owner; owner; left", crate.Take());
            Assert.Equal("spawn with 1; gained; owner; owner; left", own.Take());
            Assert.Equal("spawn with 1; owner; gained; despawn", next.Take());
        }

        public static void ABehaviourAnswersARequestToOwnItsObject()
        {
            using var room = new Room(session => session.Register(
                new Prefab(new Kind("safe") { Requests = Requests.Ask }, () => new NetworkIdentity(new Crate()))));
            NetworkSession client = room.Join();
            Crate safe = room.Spawn<Crate>("safe");
            var denials = new List<string>();
            room.Sessions.ForEach(side => side.Denied += denial => denials.Add(denial.ToString()));
            foreach (int weight in new[] { 1000, 1 })
            {
                safe.Weight.Value = weight;
                Room.On(client, safe).Identity.RequestOwnership();
                room.Run();
                Assert.Equal(weight == 1, safe.Owner == client.LocalPeer);
            }
            string line = $"peer {client.LocalPeer}: request on entity {safe.Id}: declined";
            Assert.Equal($"{line}, {line}", string.Join(", ", denials));
        }

        public static void AClientSpawnsItsPlayerAndOtherThingsAndDespawnsThem()
        {
            using var room = new Room(session => session.PlayerPrefab = SetUpCrate(session), isHost: false);
            NetworkSession first = room.Join(), second = room.Join();
            Assert.That(
                first.LocalPlayer!.IsLocalPlayer && !second.Find(first.LocalPlayer.Id)!.IsLocalPlayer, "players");
            NetworkIdentity made = first.Create(first.PlayerPrefab!);
            Crate crate = made.GetBehaviour<Crate>()!;
            crate.Marks.Add(1);
            first.Spawn(made);
            crate.Marks.Add(2);
            first.Despawn(first.Spawn(first.PlayerPrefab!, Room.At(0)));
            room.Run();
            room.Sessions.ForEach(
                each => Assert.Equal((3, "1 2"), (each.Objects.Count, string.Join(" ", Room.On(each, crate).Marks))));
            Assert.Equal("spawn with 1", crate.Take());
        }

        public static void APredictedSpawnBecomesTheServersOwn()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession client = room.Join();
            NetworkIdentity shell =
                client.Spawn(client.FindPrefab("crate")!, Room.At(1), new SpawnOptions { IsPredicted = true });
            NetworkIdentity dud =
                client.Spawn(client.FindPrefab("crate")!, Room.At(1), new SpawnOptions { IsPredicted = true });
            room.Host.Spawn(room.Host.FindPrefab("crate")!, Room.At(
                2), new SpawnOptions { Replaces = (client.LocalPeer, shell.Id) });
            room.Run(3);
            Assert.That(
                shell.IsSpawned && !shell.HasAuthority && !dud.IsSpawned && client.Objects.Count == 1, "one object");
            Assert.Near(Room.At(2), shell.Pose);

            Prefab crate = room.Host.FindPrefab("crate")!;
            Assert.Throws<InvalidOperationException>(
                () => room.Host.Spawn(crate, Room.At(0), new SpawnOptions { IsPredicted = true }));
            room.Host.Spawn(crate, Room.At(0), new SpawnOptions { Replaces = (client.LocalPeer, NetEntityId.None) });
            Assert.Equal(2, room.Host.Objects.Count);
        }

        public static void AChildRidesItsParentAndStaysWhenThatGoes()
        {
            using var room = new Room(SetUp);
            NetworkSession client = room.Join();
            (Crate cart, Crate load) = (room.Spawn<Crate>("crate", x: 2), room.Spawn<Crate>("crate", x: 3));
            load.Identity.SetParent(cart.Identity);
            cart.Identity.Pose = Room.At(6);
            room.Run(1.5);
            NetworkIdentity seen = Room.On(client, load).Identity;
            Assert.That(seen.Parent?.Id == cart.Id, "a parent");
            Assert.Near(Room.At(7), seen.MapPose);
            room.Host.Despawn(cart.Identity);
            room.Run(1.5);
            Array.ForEach(new[] { seen, load.Identity }, each => Assert.Near(Room.At(7), each.Pose));
        }

        public static void APooledObjectIsUsedAgainWithItsFieldsAsNew()
        {
            using var room = new Room(session => SetUpCrate(session).PoolSize = 1);
            NetworkSession client = room.Join();
            Crate crate = room.Spawn<Crate>("crate"), seen = Room.On(client, crate);
            crate.Weight.Value = 50;
            room.Host.Despawn(crate.Identity);
            room.Run();
            Assert.That(ReferenceEquals(crate, room.Spawn<Crate>("crate"))
                && ReferenceEquals(seen, Room.On(client, crate)), "reuse");
            Assert.Equal("spawn with 1; despawn; spawn with 1", seen.Take());
        }

        public static void APrefabCanBeRegisteredWhileTheGameRuns()
        {
            using var room = new Room(SetUp);
            NetworkSession knowing = room.Join(), unknowing = room.Join();
            Prefab barrel = new Prefab(CrateKind("barrel"), () => new NetworkIdentity(new Crate()));
            Assert.Contains(
                "is not registered", Assert.Throws<InvalidOperationException>(() => room.Host.Create(barrel)).Message);
            room.Host.Register(barrel);
            knowing.Register(new Prefab(CrateKind("barrel"), () => new NetworkIdentity(new Crate())));
            NetEntityId id = room.Spawn<Crate>("barrel").Id;
            Assert.Equal(
                ("barrel", "crate"), (knowing.Find(id)!.Prefab!.Kind.Name, unknowing.Find(id)!.Prefab!.Kind.Name));
            Assert.Contains("\"barrel\" is not registered here", room.TakeFailure());

            var odd = new Prefab("odd", () => new NetworkIdentity(new Crate(), new Crate()));
            Assert.Contains(
                "same behaviours", Assert.Throws<InvalidOperationException>(() => room.Host.Register(odd)).Message);
        }

        private static Kind CrateKind(string name) => new Kind(name)
        {
            ClientSpawn = true,
            Requests = Requests.Grant,
            OnLeave = OnLeave.Keep,
            Pose = { AngularVelocity = true },
        };

        private static Prefab SetUpCrate(NetworkSession session) =>
            session.Register(new Prefab(CrateKind("crate"), () => new NetworkIdentity(new Crate())));

        private static void SetUp(NetworkSession session) => SetUpCrate(session);

        private sealed partial class Crate : Witness
        {
            public readonly SyncVar<int> Weight = new SyncVar<int>(1);

            [Sync(Writer = Writer.Owner)]
            public readonly SyncList<byte> Marks = new SyncList<byte>();

            protected override void OnSpawn() => Note($"spawn with {Weight}");

            protected override bool AllowsOwner(PeerId peer) => Weight < 100;
        }
    }
}

using System;
using System.Linq;

namespace Tickwire.Tests
{
    /// <summary>Synced values, lists and dictionaries.</summary>
    internal static partial class SyncTests
    {
        public static void AValueChangesOnceOnEverySideAndALateJoinerHasTheLast()
        {
            using var room = new Room(SetUp);
            NetworkSession owner = room.Join();
            Hero hero = room.Spawn<Hero>("hero", owner: owner), own = Room.On(owner, hero);
            hero.Health.Value = 60;
            hero.Health.Value = 60;
            hero.Gold.Value = 5;
            own.Aim.Value = 0.26f;
            Assert.Equal(0.25f, own.Aim);
            Assert.Contains(
                "Send a [Command]", Assert.Throws<InvalidOperationException>(() => own.Health.Value = 1).Message);
            Assert.Fails(Status.InvalidValue, () => hero.Health.Value = 101);
            room.Run();
            Assert.Equal("spawn; health 100 to 60; aim 0.25", hero.Take());
            Assert.Equal("spawn; aim 0.25; health 100 to 60", own.Take());

            Hero late = Room.On(room.Join(), hero);
            Assert.Equal(("spawn", 60, 0.25f, 0, 5),
                (late.Take(), late.Health.Value, late.Aim.Value, late.Gold.Value, own.Gold.Value));
            Assert.Contains(
                "Check IsOwner", Assert.Throws<InvalidOperationException>(() => late.Aim.Value = 1).Message);
        }

        public static void FieldsCompareByTheirValues()
        {
            (SyncVar<int> one, SyncVar<int> other) = (new SyncVar<int>(3), new SyncVar<int>(3));
            Assert.Equal((true, false, true, false), (one == other, one != other, one == 3, one.Equals(other)));
            other.Value = 0;
            Assert.Equal((false, true, true, false), (one == other, one > other, other == default, one == default));

            (SyncVar<string?> name, SyncVar<NetworkIdentity?> holder) = (new("ann"), new());
            Assert.Equal((true, false, true, false), (name == "ann", name == null, holder == null, null != holder));
        }

        public static void WhatAnOwnerHasNamedFollowsItsObjectOutOfViewAndBack()
        {
            using var room = new Room(
                it => it.Register(new Prefab("wisher", () => new NetworkIdentity(new Wisher()))).PoolSize = 2);
            NetworkSession owner = room.Join();
            Wisher own = Room.On(owner, room.Spawn<Wisher>("wisher", owner: owner));
            Wisher item = room.Spawn<Wisher>("wisher");
            own.Wish.Value = Room.On(owner, item);
            room.Host.Server!.SetOverride(owner.LocalPeer, item.Id, false);
            room.Run();
            room.Spawn<Wisher>("wisher");
            Assert.That(own.Wish.Value is null, "none, and not the object that the pool has used again");
            room.Host.Server.SetOverride(owner.LocalPeer, item.Id, null);
            room.Run();
            Assert.Equal(item.Id, own.Wish.Value?.Id);

            int changes = 0;
            own.Wish.Changed += (_, _) => changes++;
            owner.Spawned += it => _ = own.Wish.Value;
            NetworkIdentity gift = room.Host.Spawn(item.Identity.Prefab!, Room.At(0));
            Room.On(room.Host, own).Wish.Value = gift.GetBehaviour<Wisher>();
            room.Run();
            Assert.Equal((gift.Id, 1), (own.Wish.Value?.Id, changes));
        }

        public static void AListAndADictionaryRaiseTheSameChangesOnEverySide()
        {
            using var room = new Room(SetUp);
            NetworkSession owner = room.Join(), other = room.Join();
            Hero hero = room.Spawn<Hero>("hero", owner: owner), own = Room.On(owner, hero), seen =
                Room.On(other, hero);
            string Told(Action write)
            {
                Array.ForEach(new[] { hero, own, seen }, each => each.Take());
                write();
                room.Run();
                string told = hero.Take();
                Assert.Equal((told, told), (own.Take(), seen.Take()));
                return told;
            }
            Assert.Equal("Inserted 1  axe", Told(() => own.Bag.Add("axe")));
            Assert.Equal("Inserted 0  map", Told(() => own.Bag.Insert(0, "map")));
            Assert.Equal("Replaced 1 rope net", Told(() => hero.Bag[1] = "net"));
            Assert.Equal("Removed 0 map ", Told(() => own.Bag.Remove("map")));
            Assert.Equal("Inserted red 0 1", Told(() => hero.Scores.Add("red", 1)));
            Assert.Equal("Replaced red 1 2", Told(() => hero.Scores["red"]++));
            Assert.Equal("Inserted blue 0 7", Told(() => hero.Scores["blue"] = 7));
            Assert.Equal("Removed red 2 0", Told(() => hero.Scores.Remove("red")));
            own.Bag.Add("third");
            Assert.Throws<TickwireException>(() => own.Bag.Add("one too many"));

            Hero late = Room.On(room.Join(), hero);
            Assert.Equal(("net axe third", 7, 1), (string.Join(" ", late.Bag), late.Scores["blue"], late.Scores.Count));
            own.Bag.Clear();
            hero.Scores.Clear();
            room.Run();
            Assert.Equal((0, 0), (late.Bag.Count, late.Scores.Count));
        }

        public static void AHandlerThatWritesAListAheadOfItsEventsLeavesEverySideAlike()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession owner = room.Join();
            Hero hero = room.Spawn<Hero>("hero", owner: owner), own = Room.On(owner, hero);
            hero.Aim.Changed += (_, _) => hero.Bag.RemoveAt(0);
            own.Aim.Value = 1;
            own.Bag.Add("axe");
            room.Run();
            Assert.Equal(("axe", "axe"), (string.Join(" ", hero.Bag), string.Join(" ", own.Bag)));
        }

        public static void ObjectsThatNameEachOtherDoSoFromTheirFirstCallback()
        {
            using var room = new Room(SetUp);
            (Hero first, Hero second) = (room.Spawn<Hero>("hero"), room.Spawn<Hero>("hero"));
            (first.Friend.Value, second.Friend.Value) = (second, first);
            second.Health.Value = 7;
            Hero seen = Room.On(room.Join(), first);
            Assert.Equal("spawn; friend with 7", seen.Take());
            Assert.That(ReferenceEquals(seen.Friend.Value!.Friend.Value, seen), "a ring");

            room.Host.Despawn(second.Identity);
            room.Run();
            Assert.That(first.Friend.Value is null && seen.Friend.Value is null, "no friend that is gone");
        }

        public static void AnInterpolatedValueIsShownBetweenItsTicks()
        {
            using var room = new Room(SetUp, loss: 0);
            NetworkSession client = room.Join();
            Hero hero = room.Spawn<Hero>("hero"), seen = Room.On(client, hero);
            float[] shown = Enumerable.Range(1, 100).Select(frame =>
            {
                hero.Glow.Value = hero.Ticks;
                room.Run(0.01);
                return seen.Glow.Smoothed;
            }).ToArray().Skip(60).ToArray();
            Assert.That(
                shown.Distinct().Count() > 35 && shown[^1] < seen.Glow,
                    "a new value in each frame, a little late");
        }

        private static void SetUp(NetworkSession session) =>
            session.Register(new Prefab("hero", () => new NetworkIdentity(new Hero())));

        private sealed partial class Wisher : NetworkBehaviour
        {
            [Sync(Writer = Writer.Owner)]
            public readonly SyncVar<Wisher?> Wish = new SyncVar<Wisher?>();
        }

        private sealed partial class Hero : Witness
        {
            [Bounded(0, 100)]
            public readonly SyncVar<int> Health = new SyncVar<int>(100);

            [Sync(Readers = Readers.Owner)]
            public readonly SyncVar<int> Gold = new SyncVar<int>();

            [Sync(Writer = Writer.Owner), Bounded(-1, 1, 0.25)]
            public readonly SyncVar<float> Aim = new SyncVar<float>();

            [Sync(Writer = Writer.Owner), Capacity(3)]
            public readonly SyncList<string> Bag = new SyncList<string>("rope");

            public readonly SyncDictionary<string, int> Scores = new SyncDictionary<string, int>();

            public readonly SyncVar<Hero?> Friend = new SyncVar<Hero?>();

            [Sync(Interpolate = true)]
            public readonly SyncVar<float> Glow = new SyncVar<float>();

            protected override void OnSpawn()
            {
                base.OnSpawn();
                if (Friend.Value is Hero friend)
                {
                    Note($"friend with {friend.Health}");
                }
                Health.Changed += (old, next) => Note($"health {old} to {next}");
                Aim.Changed += (_, next) => Note(FormattableString.Invariant($"aim {next}"));
                Bag.Changed += it => Note($"{it.Type} {it.Key} {it.Old} {it.New}");
                Scores.Changed += it => Note($"{it.Type} {it.Key} {it.Old} {it.New}");
            }
        }
    }
}

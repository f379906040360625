using System.Linq;
using LockstepSquads;
using Tickwire.StandIn;
using Tickwire.Tests;
using UnityEngine;
using static Tickwire.UnityTests.SampleSteps;

namespace Tickwire.UnityTests
{
    internal static class LockstepSquadsTests
    {
        private const string Name = "LockstepSquads";
        private static Turn? beganAfter;

        private static SquadsView View => Object.FindAnyObjectByType<SquadsView>();

        public static void AHostAGuestAndALateJoinerAgreeUntilOneIsAltered()
        {
            using Unity host = Open(Name);
            host.Run(
                () => Manager.ConfiguringMap += map => (map.Lockstep!.TurnRate, map.Lockstep.SnapshotAfter) = (60, 5));
            int port = host.Host();
            using Unity guest = Open(Name).Join(port);
            Order(host, KeyCode.Alpha1, 30, -40);
            Order(guest, KeyCode.Alpha3, -70, 20);
            static bool HasBothOrders() => HasGoal(0, 0, 30, -40) && HasGoal(1, 2, -70, 20);
            new[] { host, guest }.Until(HasBothOrders);

            using Unity late = Open(Name);
            late.Run(() => Manager.Session.EventReceived +=
                (in NetEvent e) => beganAfter = e.Type == NetEventType.TurnsFollow ? e.Turn : beganAfter);
            Order(late.Join(port), KeyCode.Alpha2, 5, 90);
            Assert.That(late.Get(() => beganAfter) > Turn.Zero, "the late joiner to start from a snapshot");
            Unity[] all = { host, guest, late };
            all.Until(() => HasBothOrders() && HasGoal(2, 1, 5, 90));

            // The game changes in every turn, so the three can be the same only at the same turn of the same game.
            host.Run(() => Manager.Session.Server!.SetPaused(Manager.Session.Map, true));
            Unity.Wait(
                () => all.Select(each => each.Get(() => View.Player.Game!.GetChecksum())).Distinct().Count() == 1);
            Vector3[] places = host.Get(() => Drawn().Select(unit => unit.transform.position).ToArray());
            Assert.That(places.Length == 1000 && places.Distinct().Count() > 100, "1,000 units about the field");
            foreach (Unity each in all)
            {
                Assert.That(each.Get(
                    () => Drawn().Select(unit => unit.transform.position).SequenceEqual(places)), "the same units");
                Assert.Equal((200, 400), each.Get(() => (CountOf(Color.green), CountOf(Color.red))));
            }

            guest.Run(() => View.Player.Game!.Alter());
            host.Run(() => Manager.Session.Server!.SetPaused(Manager.Session.Map, false));
            all.Until(() => Player.Shown.Exists(text => text.Contains("Desync at turn")) && Drawn().Length == 0);
        }

        private static void Order(Unity unity, KeyCode squad, int x, int z)
        {
            unity.Until(() => CountOf(Color.green) > 0);
            unity.Run(() =>
            {
                Player.Mouse = View.Eye.WorldToScreenPoint(new Vector3(x, 0, z));
                Player.Tap(squad);
                Player.Tap(KeyCode.Mouse1);
            });
        }

        private static bool HasGoal(int seat, int squad, int x, int z) => View.Player.Game?.Squads.ToArray()
            .Where(each => each.Seat == seat).ElementAtOrDefault(squad)?.Goal == new FixedVec2(x, z);

        private static Renderer[] Drawn() => View.GetComponentsInChildren<Renderer>().Where(it => it.enabled).ToArray();

        private static int CountOf(Color colour) => Drawn().Count(unit => unit.sharedMaterial.color == colour);
    }
}

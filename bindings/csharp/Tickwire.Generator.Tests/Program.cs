using System;
using System.Linq;
using System.Reflection;

namespace Tickwire.Generator.Tests
{
    /// <summary>Runs every scenario, and exits with 1 if any failed.</summary>
    internal static class Program
    {
        private static int Main()
        {
            (string Name, Action Run)[] scenarios = typeof(ClassTests)
                .GetMethods(BindingFlags.Public | BindingFlags.Static)
                .Select(method => (method.Name, method.CreateDelegate<Action>()))
                .Concat(TypeTests.Scenarios)
                .Concat(MisuseTests.Scenarios)
                .ToArray();
            int failed = 0;
            foreach ((string name, Action run) in scenarios)
            {
                try
                {
                    run();
                    Console.WriteLine($"ok      {name}");
                }
                catch (Exception error)
                {
                    failed++;
                    Console.WriteLine($"FAILED  {name}: {error}");
                }
            }
            Console.WriteLine($"{scenarios.Length - failed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }
    }
}
